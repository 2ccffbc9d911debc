// The deployable module behind the least waPC host that can run it.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { REPOSITORY } from "../tools/paths.js";

export interface KubernetesObject {
  apiVersion?: string;
  kind?: string;
  metadata?: { name?: string; namespace?: string; annotations?: Record<string, string> };
}

export interface Reply {
  accepted: boolean;
  message?: string;
  warnings?: string[];
  audit_annotations?: { forecast?: string };
  mutated_object?: KubernetesObject;
}

interface Query {
  api_version: string;
  kind: string;
  namespace?: string;
  name?: string;
}

interface Guest {
  memory: WebAssembly.Memory;
  wapc_init(): void;
  __guest_call(operationLength: number, payloadLength: number): number;
}

const compiled = new WebAssembly.Module(readFileSync(join(REPOSITORY, "annotated-policy.wasm")));

export function validate(request: unknown, settings: unknown, context: KubernetesObject[]): Reply {
  const operation = Buffer.from("validate");
  const payload = Buffer.from(JSON.stringify({ request, settings }));
  let reply = "";
  let answer = Buffer.alloc(0);
  const read = (at: number, length: number) =>
    Buffer.from(guest.memory.buffer, at, length).toString();
  const write = (at: number, bytes: Buffer) => new Uint8Array(guest.memory.buffer).set(bytes, at);
  const wapc = {
    __guest_request(operationAt: number, payloadAt: number) {
      write(operationAt, operation);
      write(payloadAt, payload);
    },
    __guest_response(at: number, length: number) {
      reply = read(at, length);
    },
    __guest_error(at: number, length: number) {
      throw new Error(read(at, length));
    },
    __host_call(...places: number[]) {
      const [at = 0, length = 0] = places.slice(-2);
      const query: Query = JSON.parse(read(at, length));
      const found = lookUp(query, context);
      const absent = `Cannot find ${query.api_version}/${query.kind} named '${query.name}'`;
      answer = Buffer.from(found ? JSON.stringify(found) : absent);
      return Number(Boolean(found));
    },
    __host_response_len: () => answer.length,
    __host_response: (at: number) => write(at, answer),
    __host_error_len: () => answer.length,
    __host_error: (at: number) => write(at, answer),
    __console_log() {},
  };
  const guest = new WebAssembly.Instance(compiled, { wapc }).exports as unknown as Guest;
  guest.wapc_init();
  guest.__guest_call(operation.length, payload.length);
  return JSON.parse(reply);
}

function lookUp(query: Query, context: KubernetesObject[]): object | undefined {
  const items = context.filter(
    (one) => one.apiVersion === query.api_version && one.kind === query.kind,
  );
  if (query.name === undefined) return { items };
  return items.find(
    ({ metadata }) => metadata?.name === query.name && metadata?.namespace === query.namespace,
  );
}
