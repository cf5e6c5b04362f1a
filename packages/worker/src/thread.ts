// Starts the worker from a string, which every bundler leaves alone. Node's module is not imported, since a bundler for
// the web would then try to resolve it.

import { source } from './generated/source.ts';
import type { FromWorker, Post, ToWorker } from './protocol.ts';

export interface Thread {
  post: Post<ToWorker>;
  /** Sets whether the worker keeps a Node process alive. */
  setAwaited(isAwaited: boolean): void;
  end(): void;
}

export interface ThreadListener {
  receive(message: FromWorker): void;
  fail(reason: string): void;
}

interface NodeWorker {
  on(event: 'message', listener: (message: FromWorker) => void): void;
  on(event: 'error', listener: (error: Error) => void): void;
  on(event: 'exit', listener: () => void): void;
  postMessage: Post<ToWorker>;
  ref(): void;
  unref(): void;
  terminate(): void;
}

interface NodeThreads {
  Worker: new (script: string | URL, options: { eval: boolean }) => NodeWorker;
}

function startOnWeb(url: string | URL | undefined, listener: ThreadListener): Thread {
  const script = url ?? URL.createObjectURL(new Blob([source], { type: 'text/javascript' }));
  const worker = new Worker(script);
  worker.onmessage = ({ data }) => listener.receive(data);
  worker.onmessageerror = () => listener.fail('a message could not be read');
  worker.onerror = (event) => {
    event.preventDefault();
    listener.fail(event.message ?? 'its script was refused or not found');
  };
  return {
    post: (message, transfer = []) => worker.postMessage(message, transfer),
    setAwaited() {},
    end() {
      worker.terminate();
      if (url === undefined) URL.revokeObjectURL(script as string);
    },
  };
}

function startInNode({ Worker }: NodeThreads, url: string | URL | undefined, listener: ThreadListener): Thread {
  const file = typeof url === 'string' && url.startsWith('file:') ? new URL(url) : url;
  const worker = new Worker(file ?? source, { eval: file === undefined });
  worker.on('message', (message) => listener.receive(message));
  worker.on('error', (error) => listener.fail(error.message));
  worker.on('exit', () => listener.fail('it was ended'));
  return {
    post: (message, transfer) => worker.postMessage(message, transfer),
    setAwaited: (isAwaited) => (isAwaited ? worker.ref() : worker.unref()),
    end: () => worker.terminate(),
  };
}

/** `url`, if given, is the address of a copy of the worker's script. */
export function startThread(url: string | URL | undefined, listener: ThreadListener): Thread {
  if (typeof Worker === 'function') return startOnWeb(url, listener);
  const { process } = globalThis as { process?: { getBuiltinModule?(name: string): NodeThreads } };
  const threads = process?.getBuiltinModule?.('node:worker_threads');
  if (!threads) throw new Error('there are no workers here');
  return startInNode(threads, url, listener);
}
