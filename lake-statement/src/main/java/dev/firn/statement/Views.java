package dev.firn.statement;

import dev.firn.api.ObjectCollection;

/** The views of a lakehouse. */
public interface Views extends ObjectCollection<ViewSpec, ViewSpec> {}
