/** The name in a link: `data/projects/shop/project.md` and `data/projects/shop` are both `shop`. */
export function projectName(link: string): string {
  return link
    .replace(/\/([^/]+\.md)?$/, '')
    .split('/')
    .at(-1) as string;
}
