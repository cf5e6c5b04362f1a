import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import Page from './next/app/page.jsx';

createRoot(document.getElementById('root')).render(
  <StrictMode>
    <Page />
  </StrictMode>,
);
