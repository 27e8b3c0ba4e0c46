import type { VNode } from 'preact';
import { useMay, useSite } from '../data/access.ts';
import { Empty } from '../ui/parts.tsx';
import { Users } from './users.tsx';
import { Workspaces } from './workspaces.tsx';

export function AdminPage(): VNode {
  const { me } = useSite();
  const may = useMay();
  if (!me.hosted) {
    return (
      <Empty title="This server has no users" command="taskgate user add NAME --role admin">
        To share it with a team, add an admin and start it again.
      </Empty>
    );
  }
  if (!may('user_list')) return <Empty title="This page is for admins">Ask one to make the change.</Empty>;
  return (
    <div class="page">
      <h1>Admin</h1>
      <Workspaces />
      <Users />
    </div>
  );
}
