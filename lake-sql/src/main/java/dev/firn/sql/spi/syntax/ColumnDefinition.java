package dev.firn.sql.spi.syntax;

import dev.firn.api.SqlType;
import java.util.Optional;

/**
 * A column in CREATE or ALTER. In an ICEBERG table INT is {@link SqlType#INT32} and FLOAT is {@link SqlType#FLOAT32}.
 *
 * @param type absent where only names are listed, as for a view
 * @param virtual the expression after AS, for an external table
 */
public record ColumnDefinition(
        Identifier name,
        Optional<SqlType> type,
        boolean notNull,
        Optional<Fragment<Node>> defaultValue,
        Optional<Fragment<Node>> virtual,
        Optional<String> comment) {}
