package dev.firn.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.Lakehouse;
import dev.firn.Session;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

/** Generating the large tables takes too long for every run. */
@EnabledIfEnvironmentVariable(named = "FIRN_IT_THOROUGH", matches = ".*")
class SampleDataIT {
    @Test
    void theTablesHaveTheRowsAndTheAnswersThatTpchSpecifies(@TempDir Path folder) {
        try (Lakehouse lake = Lakehouse.open(folder.toString());
                Session session = lake.session()) {
            session.execute("USE SCHEMA snowflake_sample_data.tpch_sf1");
            assertThat(Stream.of("customer", "orders", "lineitem", "part", "partsupp")
                            .map(table -> session.query("SELECT COUNT(*) FROM " + table)
                                    .toList()
                                    .get(0)
                                    .get(0)))
                    .containsExactly(150_000L, 1_500_000L, 6_001_215L, 200_000L, 800_000L);
            assertThat(session.query("""
                            SELECT SUM(l_extendedprice * l_discount) FROM lineitem
                            WHERE YEAR(l_shipdate) = 1994 AND l_discount BETWEEN 0.05 AND 0.07 AND l_quantity < 24""").toList()).as("query 6").hasToString("[123141078.2283]");
        }
    }
}
