// The server's extensions to the protocol, as docs/server.md describes them.

import {
  NotificationType,
  NotificationType0,
  type Range,
  RequestType,
  type TextDocumentPositionParams,
} from "vscode-languageclient/node";

export interface Side {
  uri: string;
  range: Range;
  name: string;
}

export interface Target extends Side {
  selectionRange: Range;
}

export interface Twins {
  method: Side;
  twins: (Target & { similarity: number })[];
}

export type Copies = [Target, ...Target[]];

export interface Group {
  removableLines: number;
  likeness: string;
  members: Copies;
}

export interface Entry {
  title: string;
  removableLines: number;
  crossesModules: boolean;
  groups: Group[];
}

export interface Fragment {
  lines: number;
  places: Copies;
}

/** A copy's selection is the lines that differ, and its code is empty where it lacks them. */
export interface Diverged {
  title: string;
  similarity: number;
  copies: [DivergedCopy, DivergedCopy];
}

export interface DivergedCopy extends Target {
  code: string;
  /** Its last commit, in words. */
  history?: string;
}

export interface GroupsParams {
  uri?: string;
  limit: number;
  diverged: boolean;
}

export interface Groups {
  indexing: boolean;
  total: number;
  entries: Entry[];
  fragments: Fragment[];
  diverged?: Diverged[];
}

export interface SameJob {
  name: string;
  methods: (Target & { distance: number; likely: boolean })[];
}

export interface Status {
  state: "indexing" | "ready";
  files: number;
  methods: number;
  problem?: string;
}

export const SHOW_TWINS = "twinlens.showTwins";
export const COMPARE = "twinlens.compare";
export const SHOW_SAME_JOB = "twinlens.showSameJob";
export const FIND_SAME_JOB = "twinlens.findSameJob";
export const CAPABILITIES = {
  commands: [SHOW_TWINS, COMPARE, SHOW_SAME_JOB],
  status: true,
  diagnosticsInHover: true,
};

export const twinsRequest = new RequestType<TextDocumentPositionParams, Twins | null, void>("twinlens/twins");
export const groupsRequest = new RequestType<GroupsParams, Groups, void>("twinlens/groups");
export const statusNotification = new NotificationType<Status>("twinlens/status");
export const groupsChangedNotification = new NotificationType0("twinlens/groupsChanged");
