package dev.firn.catalog.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.Name;
import dev.firn.api.SqlType;
import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.ObjectParameter;
import dev.firn.catalog.spi.object.Traits;
import dev.firn.catalog.spi.open.CatalogOpener;
import dev.firn.catalog.spi.schema.PartitionTerm;
import dev.firn.catalog.spi.schema.PartitionTerm.Transform;
import dev.firn.catalog.spi.schema.TableColumn;
import dev.firn.catalog.spi.schema.TableLayout;
import dev.firn.catalog.spi.staging.Secrets;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.volume.spi.location.StorageLocation;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.iceberg.types.Types.NestedField;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NewTableTest extends CatalogFixture {
    private static final Name VOLUME = Name.of("VOL");

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void declaredNamesAndTypesComeBackFromALowerCaseSchema(int version) {
        SqlType nested = SqlType.struct(List.of(
                new Field("Tags", SqlType.list(SqlType.varchar(5))),
                new Field("m", SqlType.map(SqlType.VARCHAR, SqlType.INT32))));
        List<TableColumn> columns = List.of(
                new TableColumn("ID", SqlType.INT32, false, Optional.of("1 + 1"), "the key"),
                TableColumn.of("NESTED", nested),
                TableColumn.of("id", SqlType.varchar(3)),
                TableColumn.of("Straße", SqlType.OBJECT),
                TableColumn.of("AT", SqlType.TIMESTAMP_TZ),
                TableColumn.of("RAW", SqlType.binary(4)));
        commit(t -> create(t, inPublic("T"), columns, TableLayout.DEFAULT.withFormatVersion(version)));

        catalog = open(metastore, NOON);
        IcebergTable table = get(t -> load(t, "T"));
        assertThat(table.columns()).isEqualTo(columns);
        assertThat(table.metadata().schema().columns())
                .extracting(NestedField::name)
                .containsExactly("id", "nested", "id_2", "straße", "at", "raw");
        assertThat(table.metadata().schema().findType("straße")).hasToString(version == 2 ? "string" : "variant");
        assertThat(table.metadata().properties()).containsEntry("gc.enabled", "false");
    }

    @Test
    void aMemberThatWouldNotBeWrittenFaithfullyIsRefused() {
        List<TableColumn> columns = List.of(TableColumn.of("A", SqlType.list(SqlType.list(SqlType.VARIANT))));
        assertFails(ErrorCode.UNSUPPORTED, () -> commit(t -> create(t, inPublic("T"), columns, TableLayout.DEFAULT)));
    }

    @Test
    void aColumnNamedLikeANestedFieldIsRefusedClearly() {
        List<TableColumn> columns = List.of(
                TableColumn.of("A", SqlType.struct(List.of(new Field("b", SqlType.DATE)))),
                TableColumn.of("a.b", SqlType.DATE));
        assertFails(
                ErrorCode.INVALID_STATEMENT, () -> commit(t -> create(t, inPublic("T"), columns, TableLayout.DEFAULT)));
    }

    @Test
    void aNameCannotLeadOutOfTheVolume() {
        IcebergTable table = get(t -> create(t, inPublic("../../Up?"), ID, TableLayout.DEFAULT));
        assertThat(table.metadata().location()).matches("file://.*/tables/main/public/______up_\\.\\w{8}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"../x", "a/../../x", "..", "/etc", "s3://bucket/x", "a\\..\\b", "a%2f", "a//b"})
    void aBaseLocationCannotLeadOutOfTheVolume(String path) {
        createVolume(true);
        assertFails(ErrorCode.INVALID_OPTION, () -> commit(t -> create(t, inPublic("T"), ID, inVolume(path))));
    }

    @Test
    void aVolumeIsInheritedFromTheSchema() {
        createVolume(true);
        Name schema = Name.of("MAIN", "S");
        Traits traits = Traits.PLAIN.with(ObjectParameter.EXTERNAL_VOLUME, Optional.of(VOLUME.toString()));
        commit(t -> t.objects().create(Kinds.SCHEMA, schema, Kinds.Container.PLAIN, "", traits, false));
        assertThat(get(t -> create(t, schema.child("T"), ID, TableLayout.DEFAULT))
                        .volumeName())
                .isEqualTo(VOLUME);
    }

    @Test
    void aVolumeThatAllowsNoWritesTakesNoTable() {
        createVolume(false);
        assertFails(ErrorCode.INVALID_STATE, () -> commit(t -> create(t, inPublic("T"), ID, inVolume("t"))))
                .withMessageContaining("ALLOW_WRITES");
    }

    @Test
    void aVolumeCannotGoWhileATableUsesIt() {
        Consumer<Transaction> use = t -> create(t, inPublic("T"), ID, inVolume("marts/t/"));
        Consumer<Transaction> drop = t -> t.objects().drop(t.objects().require(Kinds.EXTERNAL_VOLUME, VOLUME));
        createVolume(true);
        assertFails(ErrorCode.CONFLICT, () -> race(use, drop));
        createVolume(true);
        assertFails(ErrorCode.CONFLICT, () -> race(drop, use));
        assertFails(ErrorCode.OBJECT_IN_USE, () -> commit(drop)).withMessageContaining("MAIN.PUBLIC.T");
        assertThat(get(t -> load(t, "T")).metadataLocation()).matches(".*/vol/marts/t\\.\\w{8}/metadata/00000-.*");

        commit(t -> t.objects().drop(t.objects().require(Kinds.DATABASE, Kinds.MAIN)));
        commit(drop);
    }

    @Test
    void tablesStayWhereTheyAreWhenTheDefaultVolumeMoves() {
        commit(t -> create(t, inPublic("OLD"), ID, TableLayout.DEFAULT));
        catalog = CatalogOpener.open(
                metastore,
                volumes,
                catalog.clock(),
                Secrets.withKey("k"),
                StorageLocation.local(folder.resolve("new")));
        commit(t -> create(t, inPublic("NEW"), ID, TableLayout.DEFAULT));

        assertThat(get(t -> load(t, "OLD")).volume().root()).endsWith("/tables/");
        assertThat(get(t -> load(t, "NEW")).volume().root()).endsWith("/new/");
    }

    @Test
    void aTransformMustSuitItsColumn() {
        TableLayout layout = TableLayout.DEFAULT.withPartitionedBy(List.of(new PartitionTerm(Transform.DAY, "ID", 0)));
        assertFails(ErrorCode.INVALID_STATEMENT, () -> commit(t -> create(t, inPublic("T"), ID, layout)))
                .withMessageContaining("DAY of ID");
    }

    private void createVolume(boolean allowWrites) {
        Kinds.NamedLocation location = new Kinds.NamedLocation("l", StorageLocation.local(folder.resolve("vol")));
        commit(t -> t.objects()
                .create(Kinds.EXTERNAL_VOLUME, VOLUME, new Kinds.ExternalVolume(List.of(location), allowWrites)));
    }

    private static TableLayout inVolume(String baseLocation) {
        return new TableLayout(Optional.of(VOLUME), Optional.of(baseLocation), 2, List.of(), List.of(), Map.of());
    }
}
