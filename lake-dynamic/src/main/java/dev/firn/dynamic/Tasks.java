package dev.firn.dynamic;

import dev.firn.api.ObjectCollection;

/**
 * The tasks of a lakehouse. {@link #createOrAlter} keeps a task's state and history, and works while its graph is resumed: a
 * run that is under way ends as it began, and the next has the change. Every other change needs the root suspended.
 */
public interface Tasks extends ObjectCollection<TaskSpec, Task> {}
