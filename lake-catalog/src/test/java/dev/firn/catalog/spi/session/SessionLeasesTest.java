package dev.firn.catalog.spi.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.catalog.internal.metastore.SqliteMetastore;
import dev.firn.catalog.spi.metastore.Metastore;
import dev.firn.catalog.spi.staging.Secrets;
import dev.firn.catalog.spi.staging.Staging;
import dev.firn.catalog.spi.staging.StoredJson;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SessionLeasesTest {
    private static final Clock START = Clock.fixed(Instant.parse("2026-03-01T12:00:00Z"), ZoneOffset.UTC);
    private static final Duration HALF = SessionLeases.TERM.dividedBy(2).plusHours(1);

    private Metastore store;
    private Duration elapsed = Duration.ZERO;
    private SessionLeases here;
    private SessionLeases elsewhere;

    @BeforeEach
    void open(@TempDir Path folder) {
        store = SqliteMetastore.open(folder.resolve("metastore.db"));
        Clock clock = ((java.time.InstantSource) () -> START.instant().plus(elapsed)).withZone(ZoneOffset.UTC);
        here = new SessionLeases(() -> new Staging(store, new StoredJson(Secrets.withoutKey())), clock);
        elsewhere = new SessionLeases(() -> new Staging(store, new StoredJson(Secrets.withoutKey())), clock);
        here.hold("s");
    }

    @AfterEach
    void close() {
        store.close();
    }

    @Test
    void aSessionThatRunsStatementsOutlivesTheTerm() {
        elapsed = HALF;
        here.renew("s");
        elapsed = HALF.multipliedBy(2);

        assertThat(elsewhere.giveUp("s")).isFalse();
        here.release("s");
        assertThat(elsewhere.isLive("s")).isFalse();
    }

    @Test
    void aSessionThatWasGivenUpCannotGoOn() {
        elapsed = HALF.multipliedBy(2);

        assertThat(elsewhere.giveUp("s")).isTrue();
        assertThatThrownBy(() -> here.renew("s")).hasMessageContaining("has lost its temporary objects");
    }
}
