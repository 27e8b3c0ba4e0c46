/** Set by the build from package.json. */
declare const TASKGATE_VERSION: string;

declare module '*.md' {
  const text: string;
  export default text;
}
