import { existsSync, mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { isAbsolute, join, normalize } from 'node:path';
import { hasCode, TaskgateError, unlessMissing } from '../core/errors.ts';
import { readText } from '../store/read.ts';
import { updateFile } from '../store/update.ts';
import { makeDirectory, syncDirectory, writeSynced } from '../store/write.ts';
import { ignoreOwnFiles } from '../workspace/ignore.ts';
import { isProjectFolder, PROJECTS_DIR } from '../workspace/own-files.ts';
import { plainWord } from './fields.ts';
import { readFrontmatter } from './frontmatter.ts';
import { projectName } from './project-name.ts';
import { sectionText, withSection } from './sections.ts';

export type Project = {
  slug: string;
  path: string;
  title: string;
  status: string;
  workflow: 'delivery' | null;
  summary: string;
};

export function readProject(root: string, ref: string): Project {
  const slug = projectName(ref);
  const path = `${PROJECTS_DIR}/${slug}/project.md`;
  const text = /^[^./\0][^/\0]*$/.test(slug) ? readText(join(root, path)) : undefined;
  if (text === undefined) {
    throw new TaskgateError(
      'project_not_found',
      `No project "${ref}". See \`taskgate project list\`, or make it with \`taskgate project create\`.`,
    );
  }
  const { entries, body } = readFrontmatter(text, join(root, path));
  const delivery = entries.some(({ key, value }) => key === 'workflow' && plainWord(value) === 'delivery');
  return {
    slug,
    path,
    title: /^# +(\S.*)/m.exec(body)?.[1]?.trim() ?? slug,
    status:
      /\w[\w -]*/
        .exec(sectionText(body, 'Status') ?? '')?.[0]
        .trim()
        .toLowerCase() ?? 'active',
    workflow: delivery ? 'delivery' : null,
    summary: sectionText(body, 'Summary') ?? '',
  };
}

export function projectSlugs(root: string): string[] {
  const names = unlessMissing(() => readdirSync(join(root, PROJECTS_DIR))) ?? [];
  return names.filter((name) => !name.startsWith('.') && isProjectFolder(root, name)).sort();
}

/** What a task stores for a project or trip: a path under the root that exists. A project may be named by its slug. */
export function storedLink(root: string, kind: 'projects' | 'trips', ref: string): string {
  if (kind === 'projects' && !ref.includes('/')) return readProject(root, ref).path;
  if (isAbsolute(ref) || ref.split('/').includes('..')) {
    throw new TaskgateError(
      'validation_error',
      `${ref} must be a path inside ${root}, relative to it and without "..".`,
    );
  }
  if (existsSync(join(root, ref)))
    return normalize(existsSync(join(root, ref, 'project.md')) ? `${ref}/project.md` : ref);
  throw new TaskgateError(
    kind === 'projects' ? 'project_not_found' : 'validation_error',
    `${ref} does not exist in ${root}. Check the path.`,
  );
}

/** Whether any of a task's projects has opted into the delivery stages. */
export function usesDelivery(root: string, links: string[]): boolean {
  return links
    .map(projectName)
    .some((slug) => isProjectFolder(root, slug) && readProject(root, slug).workflow !== null);
}

/** The folder is made aside and renamed into place, which only one of several can do. A null file is a folder. */
export function createProject(root: string, slug: string, files: Record<string, string | null>): Project {
  const projects = join(root, PROJECTS_DIR);
  const taken = new TaskgateError('duplicate_slug', `${PROJECTS_DIR}/${slug} already exists. Choose another slug.`);
  if (existsSync(join(projects, slug))) throw taken;
  ignoreOwnFiles({ root }, [`${PROJECTS_DIR}/${slug}`]);
  makeDirectory(projects);
  const draft = join(projects, `.add-${Math.random().toString(36).slice(2)}`);
  try {
    mkdirSync(draft);
    for (const [name, text] of Object.entries(files)) {
      if (text === null) mkdirSync(join(draft, name));
      else writeSynced(join(draft, name), text);
    }
    syncDirectory(draft);
    renameSync(draft, join(projects, slug));
  } catch (error) {
    rmSync(draft, { recursive: true, force: true });
    throw hasCode(error, 'ENOTEMPTY', 'EEXIST') ? taken : error;
  }
  syncDirectory(projects);
  return readProject(root, slug);
}

export async function archiveProject(root: string, ref: string): Promise<Project> {
  const { path, slug, status } = readProject(root, ref);
  if (status === 'archived') return readProject(root, slug);
  await updateFile(join(root, path), (text = '') => {
    // Whatever else the section says stays below the status.
    const rest = (sectionText(text, 'Status') ?? '').replace(/^\W*\w+\W*?(\n|$)/, '');
    return withSection(text, 'Status', `archived\n${rest}`.trimEnd());
  });
  return readProject(root, slug);
}
