import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { hasCode, TaskgateError, unlessMissing } from '../core/errors.ts';
import { createProject } from '../tasks/projects.ts';
import { isProjectFolder, PROJECTS_DIR } from '../workspace/own-files.ts';
import { foldersOf } from './native/files.ts';
import type { Source } from './source.ts';

/** Creates the source's projects that are missing, and names them. One that is already there is left as it is. */
export function importProjects(root: string, source: Source, dryRun: boolean): string[] {
  return source.projects.flatMap(({ slug, files }) => {
    const dir = join(root, PROJECTS_DIR, slug);
    if (existsSync(dir)) {
      if (!isProjectFolder(root, slug))
        throw new TaskgateError('duplicate_slug', `${dir} is in the way of a project. Move it.`);
      const differs = Object.entries(files).some(
        ([path, content]) => !unlessMissing(() => readFileSync(join(dir, path)))?.equals(Buffer.from(content)),
      );
      if (differs) source.warnings.push(`The project ${slug} is already here with other content, and is left as it is`);
      return [];
    }
    const folders = Object.keys(files)
      .flatMap(foldersOf)
      .map((folder) => [folder, null]);
    try {
      if (!dryRun) createProject(root, slug, Object.fromEntries([...folders, ...Object.entries(files)]));
      return [slug];
    } catch (error) {
      // Another import made it meanwhile.
      if (hasCode(error, 'duplicate_slug')) return [];
      throw error;
    }
  });
}
