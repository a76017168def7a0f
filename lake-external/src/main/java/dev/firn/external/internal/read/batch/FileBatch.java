package dev.firn.external.internal.read.batch;

import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Plan;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * The records of some files that one plan reads.
 *
 * @param index a row's file: its position in {@code files}
 * @param adapt turns a formula over the row number and the parts of the {@link RecordColumns} into one over the rows
 */
public record FileBatch(List<FileTally> files, Plan rows, Expr index, UnaryOperator<Expr> adapt) {}
