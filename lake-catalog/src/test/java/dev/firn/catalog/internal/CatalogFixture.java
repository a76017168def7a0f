package dev.firn.catalog.internal;

import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.api.SqlType;
import dev.firn.catalog.internal.metastore.SqliteMetastore;
import dev.firn.catalog.spi.Catalog;
import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.metastore.Metastore;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.open.CatalogOpener;
import dev.firn.catalog.spi.schema.TableColumn;
import dev.firn.catalog.spi.schema.TableLayout;
import dev.firn.catalog.spi.staging.Secrets;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.volume.spi.OpenVolumes;
import dev.firn.volume.spi.file.FileInterceptor;
import dev.firn.volume.spi.location.StorageLocation;
import dev.firn.volume.spi.location.VolumeSettings;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.assertj.core.api.ThrowableAssertAlternative;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A new lakehouse for each test. */
abstract class CatalogFixture {
    static final Instant NOON = Instant.parse("2026-03-01T12:00:00Z");
    static final String ROLE = "ANALYST";
    static final Kinds.Table PLAIN = new Kinds.Table(false);
    static final List<TableColumn> ID = List.of(TableColumn.of("ID", SqlType.BIGINT));

    @TempDir
    Path folder;

    Metastore metastore;
    OpenVolumes volumes;
    Catalog catalog;

    @BeforeEach
    void openCatalog() {
        metastore = SqliteMetastore.open(folder.resolve("metastore.db"));
        volumes = new OpenVolumes(VolumeSettings.of(folder.resolve("cache"), 1 << 20), FileInterceptor.NONE);
        catalog = open(metastore, NOON);
    }

    @AfterEach
    void closeCatalog() {
        volumes.close();
        metastore.close();
    }

    Catalog open(Metastore store, Instant now) {
        return CatalogOpener.open(
                store,
                volumes,
                Clock.fixed(now, ZoneOffset.UTC),
                Secrets.withKeyFile(folder.resolve("secret.key")),
                StorageLocation.local(folder.resolve("tables")));
    }

    static Name inPublic(String name) {
        return Name.of("MAIN", "PUBLIC", name);
    }

    <T> T get(Function<Transaction, T> work) {
        try (Transaction transaction = catalog.begin(ROLE)) {
            T result = work.apply(transaction);
            transaction.commit();
            return result;
        }
    }

    void commit(Consumer<Transaction> work) {
        get(transaction -> {
            work.accept(transaction);
            return true;
        });
    }

    /** Stages one piece of work, lets another commit first, and then commits. */
    void race(Consumer<Transaction> slower, Consumer<Transaction> faster) {
        commit(transaction -> {
            slower.accept(transaction);
            commit(faster);
        });
    }

    static IcebergTable create(Transaction transaction, Name name, List<TableColumn> columns, TableLayout layout) {
        return transaction.tables().create(transaction.objects().create(Kinds.TABLE, name, PLAIN), columns, layout);
    }

    static IcebergTable load(Transaction transaction, String name) {
        return transaction.tables().load(transaction.objects().require(Kinds.TABLE, inPublic(name)));
    }

    static ThrowableAssertAlternative<FirnException> assertFails(ErrorCode code, ThrowingCallable work) {
        return assertThatExceptionOfType(FirnException.class)
                .isThrownBy(work)
                .matches(e -> e.code() == code, "has the code " + code);
    }
}
