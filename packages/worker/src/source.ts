// The worker's script is the text of four functions. The package's build replaces this module with that text, so that
// no tool of the user's can rewrite them to need helpers that the worker lacks.
import { createClock } from './inside/clock.ts';
import { createPlayer } from './inside/player.ts';
import { createPublisher } from './inside/publisher.ts';
import { serve } from './inside/serve.ts';

export const source: string = `(${serve})(${createClock}, ${createPlayer}, ${createPublisher});\n`;
