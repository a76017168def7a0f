package dev.firn.catalog.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.firn.catalog.spi.integration.CatalogIntegration;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.catalog.spi.object.ObjectKind.Flag;
import dev.firn.catalog.spi.object.ObjectKind.Level;
import dev.firn.catalog.spi.object.ObjectKinds;
import dev.firn.catalog.spi.object.Privilege;
import java.util.List;
import org.junit.jupiter.api.Test;

class ObjectKindsTest {
    private static final ObjectKind<Object> ALERT =
            ObjectKind.of("ALERT", Level.SCHEMA, Object.class).granting(Privilege.OPERATE);
    private static final ObjectKind<Object> EVENTS = ObjectKind.relation("EVENT TABLE", Object.class)
            .with(Flag.STORED_ROWS)
            .listedAt(15);

    @Test
    void aNewKindAddsItsCreatePrivilegeToItsContainerByRank() {
        ObjectKinds kinds = new ObjectKinds(List.of(ALERT, Kinds.ICEBERG_TABLE, EVENTS, Kinds.TABLE, ALERT));

        assertThat(kinds.privilegesOn(Kinds.SCHEMA))
                .map(Privilege::toString)
                .containsExactly(
                        "USAGE",
                        "MONITOR",
                        "MODIFY",
                        "CREATE TABLE",
                        "CREATE EVENT TABLE",
                        "CREATE ICEBERG TABLE",
                        "CREATE ALERT");
        assertThat(kinds.privilegesOn(ALERT)).containsExactly(Privilege.OPERATE);
    }

    @Test
    void integrationsShareOneCreatePrivilege() {
        ObjectKinds kinds = new ObjectKinds(
                List.of(CatalogIntegration.KIND, ObjectKind.integration("API INTEGRATION", Object.class)));

        assertThat(kinds.accountPrivileges())
                .map(Privilege::toString)
                .filteredOn(name -> name.startsWith("CREATE"))
                .containsExactly("CREATE INTEGRATION");
    }

    @Test
    void onlyAKindWithStoredRowsMayBeSpeltWithIceberg() {
        ObjectKinds kinds = new ObjectKinds(
                List.of(Kinds.TABLE, Kinds.ICEBERG_TABLE, EVENTS, ObjectKind.relation("EXTERNAL TABLE", Object.class)));

        assertThat(kinds.named("ICEBERG TABLE")).contains(Kinds.ICEBERG_TABLE);
        assertThat(kinds.named("EVENT ICEBERG TABLE")).contains(EVENTS);
        assertThat(kinds.named("EXTERNAL ICEBERG TABLE")).isEmpty();
    }

    @Test
    void twoKindsCannotShareAName() {
        assertThatIllegalStateException()
                .isThrownBy(() -> new ObjectKinds(List.of(ALERT, ALERT.granting(Privilege.USAGE))));
    }
}
