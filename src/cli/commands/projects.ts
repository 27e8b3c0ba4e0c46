import { type CommandGroup, command } from '../command.ts';

const views = (): Promise<typeof import('../views/projects.ts')> => import('../views/projects.ts');

export const projectCommands: CommandGroup = {
  heading: 'Projects:',
  commands: {
    'project create': command({
      operation: 'project_create',
      arguments: '<title>',
      view: async () => (project) => project.dir,
    }),
    'project list': command({ operation: 'project_list', view: async () => (await views()).projectsView }),
    'project show': command({
      operation: 'project_get',
      arguments: '<project>',
      view: async () => (await views()).projectView,
    }),
    'project archive': command({
      operation: 'project_archive',
      arguments: '<project>',
      view: async () => (project) => `${project.slug}: ${project.status}`,
    }),
    create_project: command({
      operation: 'project_create',
      summary: "`project create` with task-agent's flags",
      view: async () => (project) => project.dir,
    }),
  },
};
