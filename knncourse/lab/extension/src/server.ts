/** Requests to `knncourse/lab/server.py`. Paths in its replies start at the server's root. */

import { URLExt } from '@jupyterlab/coreutils';
import { ServerConnection } from '@jupyterlab/services';

export type View = { html: string; fingerprints: string[]; marks: Record<string, number[]> };
export type Action = { action: string; lesson?: string; name?: string; upload?: string };
export type Place = {
  notebook: string;
  cell: string;
  module: string;
  lines: [number, number] | null;
};
export type Question = { title: string; text: string; choices: (Action & { label: string })[] };
export type Reply = {
  place?: Place;
  run?: boolean;
  hint?: string;
  dialog?: Question;
  download?: string;
  command?: string;
};

/** The workspace that holds a path. The server's own root is '', and null is none. */
export async function workspaceOf(path: string): Promise<string | null> {
  const reply = request<{ root: string | null }>('workspace', { path });
  return reply.then(({ root }) => root).catch(() => null);
}

export function view(path: string, open = '', chosen = ''): Promise<View> {
  return request('view', { path, open, chosen });
}

export function act(path: string, action: Action): Promise<Reply> {
  return request('action', { path }, { method: 'POST', body: JSON.stringify(action) });
}

async function request<T>(name: string, query: Record<string, string>, init = {}): Promise<T> {
  const settings = ServerConnection.makeSettings();
  const url = `${URLExt.join(settings.baseUrl, 'knncourse', name)}?${new URLSearchParams(query)}`;
  const response = await ServerConnection.makeRequest(url, init, settings);
  if (!response.ok) {
    throw await ServerConnection.ResponseError.create(response);
  }
  return response.json();
}
