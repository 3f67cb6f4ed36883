// Starts the language server, and declares its commands. docs/language-server.md describes them.

import * as vscode from 'vscode';
import {
  DidChangeConfigurationNotification,
  ExecuteCommandRequest,
  LanguageClient,
  LSPErrorCodes,
  type Middleware,
  ResponseError,
  type StaticFeature,
} from 'vscode-languageclient/node';
import type { Story } from '../../../trace/viewer/src/story.ts';

const LANGUAGES = ['javascript', 'javascriptreact', 'typescript', 'typescriptreact', 'html', 'vue', 'svelte'];
const DOCUMENTS = ['file', 'untitled'].flatMap((scheme) => LANGUAGES.map((language) => ({ scheme, language })));

export interface RunRequest {
  uri: string;
  clicks?: string[];
  requests?: { request: string; body?: string }[];
  calls?: string[];
  /** A call for the user to fill in, in the place of each of `calls`. */
  template?: string;
  explore?: boolean;
}

export interface RecordRequest {
  uri: string;
  target?: string;
  line?: number;
  explore?: boolean;
}

/** A result that the server watches, and the files that it names. */
export interface Kept {
  id: number;
  uris: Record<string, string>;
}

export interface HostAnswer {
  uri: string;
  host: string;
  reason: string;
  chosen: boolean;
}

interface Commands {
  replay: [argument: RunRequest, result: Story & Kept & { routes?: string[]; lacks?: string }];
  outcome: [argument: { id: number; outcome: number }, result: null];
  order: [argument: RunRequest, result: Kept & { report: string }];
  detail: [argument: { uri: string; line: number }, result: null];
  targets: [argument: RecordRequest, result: { target: string; title: string; command: string; script?: string }[]];
  record: [argument: RecordRequest, result: Story & Kept & { subject: string; summary: string; report: string }];
  stop: [argument: object, result: { stopped: number; message: string }];
  clear: [argument: object, result: null];
  host: [argument: { uri: string; host: string }, result: HostAnswer];
}

export function isSupported(document: vscode.TextDocument): boolean {
  return vscode.languages.match(DOCUMENTS, document) > 0;
}

export function isCancellation(error: unknown): boolean {
  return error instanceof ResponseError && error.code === LSPErrorCodes.RequestCancelled;
}

export function execute<Name extends keyof Commands>(
  client: LanguageClient,
  name: Name,
  argument: Commands[Name][0],
): Promise<Commands[Name][1]> {
  return client.sendRequest(ExecuteCommandRequest.type, { command: `runswhen.${name}`, arguments: [argument] });
}

function settings() {
  const configuration = vscode.workspace.getConfiguration('runswhen');
  return {
    orderHints: configuration.get('orderHints'),
    functionHints: configuration.get('functionHints'),
    codeLens: configuration.get('codeLens'),
    timeoutMs: configuration.get('timeoutMs'),
    trusted: vscode.workspace.isTrusted,
  };
}

function serverPath(context: vscode.ExtensionContext): string {
  const bundled = context.asAbsolutePath(process.platform === 'win32' ? 'runswhen.exe' : 'runswhen');
  return vscode.workspace.getConfiguration('runswhen').get<string>('serverPath') || bundled;
}

const ownNotifications: StaticFeature = {
  fillClientCapabilities(capabilities) {
    capabilities.experimental = { runswhenHost: true, runswhenStale: true };
  },
  initialize() {},
  getState: () => ({ kind: 'static' }),
  clear() {},
};

export function createClient(context: vscode.ExtensionContext, middleware: Middleware): LanguageClient {
  const client = new LanguageClient(
    'runswhen',
    { command: serverPath(context), args: ['lsp'] },
    { documentSelector: DOCUMENTS, initializationOptions: settings, middleware },
  );
  client.registerFeature(ownNotifications);

  const sendSettings = () =>
    client.sendNotification(DidChangeConfigurationNotification.type, { settings: { runswhen: settings() } });
  context.subscriptions.push(
    vscode.workspace.onDidGrantWorkspaceTrust(sendSettings),
    vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration('runswhen') && sendSettings()),
  );
  return client;
}
