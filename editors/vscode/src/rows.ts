// The rows of the Clones view, from an answer to `twinlens/groups`.

import * as vscode from "vscode";
import { className, counted, fileAndLine, methodName, pathAndLine, toLocation } from "./places.ts";
import type { Copies, Diverged, Entry, Fragment, Group, Groups, Side, Target } from "./protocol.ts";

export interface Row extends vscode.TreeItem {
  /** What the row stands for, whatever its rank and size. */
  key: string;
  children?: Row[];
  /** What "Compare" opens. */
  pair?: [Side, Side];
}

export function rowsOf(groups: Groups, limit: number): Row[] {
  const rows = groups.diverged?.map(divergedRow) ?? groups.entries.map(entryRow);
  if (groups.total > rows.length) rows.push(moreRow());
  const blocks = groups.fragments.map(fragmentRow);
  if (blocks.length === limit) blocks.push(moreRow());
  // First, where it is not buried under hundreds of groups.
  if (blocks.length > 0) rows.unshift({ key: "blocks", label: "Copied blocks", children: blocks });
  return finish(rows, "");
}

// The lines come first in a label, since a narrow side bar cuts off its end.
function entryRow(entry: Entry): Row {
  const children = entry.groups.map(groupRow);
  const removable = counted(entry.removableLines, "line");
  const whole = {
    key: entry.title,
    label: `${removable} · ${entry.title}`,
    tooltip: `${entry.title}\n${removable} could be removed`,
    children,
  };
  const row = children[0] && children.length === 1 ? children[0] : whole;
  return entry.crossesModules ? { ...row, tooltip: `${row.tooltip}, across modules` } : row;
}

function divergedRow({ title, similarity, copies }: Diverged): Row {
  const children = copies.flatMap((copy): Row[] => [
    { ...copyRow(copy), description: copy.code || "lacks it", pair: copies },
    // A row of its own, since a narrow side bar cuts off the end of a description.
    ...(copy.history
      ? [{ key: "history", label: "", description: copy.history, tooltip: copy.history }]
      : []),
  ]);
  const tooltip = `${title}\n${Math.round(similarity * 100)}% similar`;
  return { key: title, label: title, tooltip, pair: copies, children };
}

function groupRow({ members, removableLines, likeness }: Group): Row {
  const row = copiesRow(members, removableLines);
  const tooltip = `${counted(members.length, "copy", "copies")} of ${members[0].name}, ${likeness}`;
  return { ...row, tooltip: `${tooltip}\n${counted(removableLines, "line")} could be removed` };
}

function fragmentRow({ lines, places }: Fragment): Row {
  return copiesRow(places, lines);
}

/** Each copy is compared with the first, which is the group's centre, and the first with the second. */
function copiesRow(copies: Copies, lines: number): Row {
  const [first, second] = copies;
  return {
    key: first.name,
    label: `${counted(lines, "line")} · ${copies.length} × ${methodName(first)}`,
    description: [...new Set(copies.map(className))].join(", "),
    pair: second && [first, second],
    children: copies.map((copy) => ({
      ...copyRow(copy),
      pair: second && [first, copy === first ? second : copy],
    })),
  };
}

function copyRow(copy: Target): Row {
  const { uri, range } = toLocation({ uri: copy.uri, range: copy.selectionRange });
  return {
    key: copy.name,
    label: fileAndLine(copy),
    description: methodName(copy),
    tooltip: `${copy.name}\n${pathAndLine(copy)}`,
    command: { title: "Open", command: "vscode.open", arguments: [uri, { selection: range }] },
  };
}

function moreRow(): Row {
  return {
    key: "more",
    label: "Show more…",
    command: { title: "Show more", command: "twinlens.showMore" },
  };
}

/** Ids come from keys, so that a row stays open and selected through edits. */
function finish(rows: Row[], parent: string): Row[] {
  const seen = new Map<string, number>();
  return rows.map((row) => {
    const repeat = seen.get(row.key) ?? 0;
    seen.set(row.key, repeat + 1);
    const id = `${parent}/${row.key}#${repeat}`;
    return {
      ...row,
      id,
      contextValue: row.pair && "comparable",
      collapsibleState: row.children && vscode.TreeItemCollapsibleState.Collapsed,
      children: row.children && finish(row.children, id),
    };
  });
}
