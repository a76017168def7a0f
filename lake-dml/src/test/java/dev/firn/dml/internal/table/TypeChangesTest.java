package dev.firn.dml.internal.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.api.SqlType;
import dev.firn.catalog.spi.schema.TableColumn;
import dev.firn.sql.spi.parse.Parser;
import java.math.BigDecimal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which types a column may change between, and which type a spec gives a column that exists. */
class TypeChangesTest {
    private static SqlType type(String sql) {
        return switch (sql) {
            case "INT32" -> SqlType.INT32;
            case "FLOAT32" -> SqlType.FLOAT32;
            default -> Parser.type(sql);
        };
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            VARCHAR(3)          | VARCHAR(4)                   |
            INT32               | NUMBER(5,0)                  |
            FLOAT32             | DOUBLE                       |
            OBJECT(a INT, b INT)| OBJECT(c DATE, a NUMBER)     |
            VARCHAR(4)          | VARCHAR(3)                   | only be made longer
            ARRAY(VARCHAR(4))   | ARRAY(VARCHAR(3))            | only be made longer
            NUMBER(9,2)         | NUMBER(10,3)                 | scale
            DOUBLE              | FLOAT32                      | another type
            DATE                | TIMESTAMP                    | another type
            MAP(VARCHAR(3), INT)| MAP(VARCHAR, INT)            | keys""")
    void aTypeChangesOnlyIfItsValuesCanStay(String from, String to, String obstacle) {
        Runnable check = () -> TypeChanges.check(TableColumn.of("C", type(from)), type(to), false);
        if (obstacle == null) {
            check.run();
        } else {
            assertThatThrownBy(check::run).hasMessageContaining(obstacle);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            NUMBER(10,2)                 | NUMBER(38,9)                 | NUMBER(10,2)
            NUMBER(38,0)                 | BIGINT                       | NUMBER(38,0)
            BIGINT                       | INT32                        | BIGINT
            INT32                        | BIGINT                       | BIGINT
            FLOAT32                      | DOUBLE                       | DOUBLE
            BIGINT                       | DOUBLE                       | DOUBLE
            BIGINT                       | VARCHAR                      | VARCHAR
            VARCHAR(3)                   | VARCHAR                      | VARCHAR(3)
            TIMESTAMP_NTZ                | TIMESTAMP_LTZ                | TIMESTAMP_NTZ
            VARIANT                      | OBJECT(a INT)                | VARIANT
            OBJECT(zip_code CHAR, x INT) | OBJECT(y DATE, zipCode TEXT) | OBJECT(zip_code CHAR, x INT, y DATE)""")
    void aJavaPropertyLeavesATypeThatTakesItsValues(String existing, String property, String expected) {
        assertThat(TypeChanges.merge(type(existing), type(property), true, false))
                .isEqualTo(type(expected));
    }

    @Test
    void unlistedMembersAreDroppedOnlyIfAsked() {
        SqlType existing = type("ARRAY(OBJECT(a CHAR, b INT))");
        SqlType wanted = type("ARRAY(OBJECT(a TEXT))");

        assertThat(TypeChanges.merge(existing, wanted, false, true)).isEqualTo(wanted);
        assertThat(TypeChanges.merge(existing, wanted, false, false)).isEqualTo(type("ARRAY(OBJECT(a TEXT, b INT))"));
    }

    @Test
    void aPlainTableHasNoNarrowTypesAtAnyDepth() {
        assertThat(TypeChanges.withoutNarrowTypes(SqlType.map(SqlType.INT32, SqlType.list(SqlType.FLOAT32))))
                .isEqualTo(type("MAP(BIGINT, ARRAY(DOUBLE))"));
    }

    @Test
    void aNumberFitsUpToTheBoundsOfItsType() {
        assertThat(TypeChanges.holds(SqlType.INT32, BigDecimal.valueOf(Integer.MIN_VALUE)))
                .isTrue();
        assertThat(TypeChanges.holds(SqlType.INT32, BigDecimal.valueOf(Integer.MAX_VALUE + 1L)))
                .isFalse();
        assertThat(TypeChanges.holds(SqlType.decimal(3, 1), new BigDecimal("-99.9")))
                .isTrue();
        assertThat(TypeChanges.holds(SqlType.decimal(3, 1), new BigDecimal("100.0")))
                .isFalse();
    }
}
