package dev.firn.sql.spi.syntax;

import dev.firn.api.Position;
import java.util.List;
import java.util.Optional;

/**
 * One WHEN clause of a MERGE.
 *
 * @param byName whether the action is UPDATE ALL BY NAME or INSERT ALL BY NAME
 * @param settings what an UPDATE sets
 * @param columns the columns that an INSERT lists; possibly none
 * @param values the values of an INSERT
 */
public record MergeClause(
        Match match,
        Optional<Node> condition,
        Action action,
        boolean byName,
        List<Statement.Setting> settings,
        List<Identifier> columns,
        List<Node> values,
        Position position) {
    /** Which rows the clause is about. */
    public enum Match {
        MATCHED,
        NOT_MATCHED,
        NOT_MATCHED_BY_SOURCE
    }

    /** What it does with them. */
    public enum Action {
        INSERT,
        UPDATE,
        DELETE
    }
}
