package dev.firn.catalog.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.catalog.internal.source.AwsKeys;
import dev.firn.catalog.spi.access.Grant;
import dev.firn.catalog.spi.access.Roles;
import dev.firn.catalog.spi.integration.CatalogSources.Aws;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.catalog.spi.object.Privilege;
import dev.firn.catalog.spi.staging.Secrets;
import dev.firn.catalog.spi.staging.StoredJson;
import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** What a released lakehouse holds must keep its meaning, whatever the classes are called. */
class StoredNamesTest {
    private final StoredJson json = new StoredJson(Secrets.withoutKey());

    @Test
    void aFutureGrantKeepsItsStoredForm() {
        String stored = """
    {"privilege":"CREATE_DYNAMIC_TABLE","role":"R","future":"SCHEMA","grantOption":false,"grantedBy":"A","createdOn":"1970-01-01T00:00:00Z"}""";
        Privilege creation = ObjectKind.relation("DYNAMIC TABLE", Object.class).creation();
        Grant grant = new Grant(creation, "R", Optional.of(Kinds.SCHEMA.grantName()), false, "A", Instant.EPOCH);

        assertThat(json.write(grant)).isEqualTo(stored);
        assertThat(json.read(stored, Grant.class)).isEqualTo(grant);
    }

    @Test
    void theHolderOfARoleKeepsItsStoredForm() {
        assertThat(json.write(Roles.Holder.user("U"))).isEqualTo("{\"type\":\"USER\",\"name\":\"U\"}");
    }

    @Test
    void theCredentialsClassThatIntegrationsStoreExists() {
        assertThat(AwsKeys.class.getName())
                .isEqualTo(Aws.PROVIDER_CLASS)
                .isEqualTo("dev.firn.catalog.internal.source.AwsKeys");
    }
}
