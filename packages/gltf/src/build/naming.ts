import { EngineError } from '@engine/core';
import { call, type ModelNode } from '../model.ts';

/** The engine's refusal, told of the node that it concerns. */
export function naming(node: ModelNode, error: unknown): unknown {
  if (!(error instanceof EngineError) || error.message.startsWith(`${call}: for `)) return error;
  const reason = error.message.replace(/^[\w.]+: /, '');
  return new EngineError(error.code, `${call}: for ${node.label}, ${reason}`, { cause: error });
}
