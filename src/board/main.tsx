import { render } from 'preact';
import { followLinks } from './data/route.ts';
import { startSession } from './data/session.ts';
import { App } from './shell/app.tsx';
import './styles/index.css';

startSession();
followLinks();
render(<App />, document.body);
