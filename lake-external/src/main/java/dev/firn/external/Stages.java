package dev.firn.external;

import dev.firn.api.ObjectCollection;

/**
 * The stages of a lakehouse. A spec that is read back has the stage's keys only for its owner. {@link #createOrAlter} keeps
 * the files of an internal stage, and cannot turn an internal stage into an external one or back.
 */
public interface Stages extends ObjectCollection<StageSpec, StageSpec> {}
