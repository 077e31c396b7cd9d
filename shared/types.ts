// Code generated from the Go types in shared/ by `npm run generate`. DO NOT EDIT.

/** Task is a task as programs see it. */
export type Task = {
  /** ID is derived from the task's content, and is never written to the file. */
  id: string;
  /** Line counts from 1. */
  line: number;
  /** Text is the rest of the task's first line, as written. */
  text: string;
  /** Status is open, doing, done or other. */
  status: string;
  /** Checkbox is false for a plain task. */
  checkbox: boolean;
  /** Mark is the character in the box, or empty for a plain task. */
  mark: string;
  /** Section is the headings above the task, the outermost first. */
  section: string[];
  /** Parent is the id of the nearest enclosing task, or empty. */
  parent: string;
  notes: string;
  tags: string[];
  owner: string;
  due: string;
  priority: string;
  /** Labels are the names by which other tasks can need this one. */
  labels: string[];
  /** Needs are the labels of the tasks that this one waits for. */
  needs: string[];
  /** Ready says whether the task could be handed to any agent now. */
  ready: boolean;
};
