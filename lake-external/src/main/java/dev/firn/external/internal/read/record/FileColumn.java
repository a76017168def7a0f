package dev.firn.external.internal.read.record;

import dev.firn.api.SqlType;

/**
 * A top-level column of a file.
 *
 * @param type in full: nested data has a structured type where one fits, and NULL stands for "no value was seen"
 * @param position of a delimited file's field, from 1; otherwise 0
 */
public record FileColumn(String name, SqlType type, boolean nullable, int position) {}
