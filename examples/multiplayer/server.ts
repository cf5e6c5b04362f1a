// Serves the page and its rooms on loopback. Given `--redis`, any number of these processes act as one server.
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { Server } from '@colyseus/core';
import { RedisDriver } from '@colyseus/redis-driver';
import { RedisPresence } from '@colyseus/redis-presence';
import { WebSocketTransport } from '@colyseus/ws-transport';
import express from 'express';
import { Yard } from './room.ts';

const { port, redis } = parseArgs({
  options: { port: { type: 'string', default: '2567' }, redis: { type: 'string' } },
}).values;
const host = '127.0.0.1';

const server = new Server({
  greet: false,
  transport: new WebSocketTransport(),
  express: (app) => void app.use(express.static(fileURLToPath(new URL('public', import.meta.url)))),
  // Any process can find a client a seat. The client then connects to the address of the process that has the room.
  ...(redis && {
    presence: new RedisPresence(redis),
    driver: new RedisDriver(redis),
    publicAddress: `${host}:${port}`,
  }),
});
server.define('yard', Yard);
await server.listen(Number(port), host);
console.log(`Open http://${host}:${port} in two or more tabs.`);
