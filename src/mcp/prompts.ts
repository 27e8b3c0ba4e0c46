import workerLoop from './prompts/worker-loop.md';
import writingTasks from './prompts/writing-tasks.md';

export const PROMPTS = [
  { name: 'worker_loop', description: 'Work through the ready tasks, one at a time', text: workerLoop },
  {
    name: 'writing_tasks',
    description: 'Turn a request into tasks that an agent can finish alone',
    text: writingTasks,
  },
];
