package dev.firn.catalog.internal;

import static dev.firn.api.ErrorCode.CONFLICT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.Name;
import dev.firn.api.SqlType;
import dev.firn.catalog.internal.metastore.SqliteMetastore;
import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.history.History;
import dev.firn.catalog.spi.metastore.Change;
import dev.firn.catalog.spi.metastore.Metastore;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.catalog.spi.object.Traits;
import dev.firn.catalog.spi.open.CatalogOpener;
import dev.firn.catalog.spi.staging.Secrets;
import dev.firn.volume.spi.location.Credentials;
import dev.firn.volume.spi.location.StorageLocation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CatalogObjectsTest extends CatalogFixture {
    private static final ObjectKind<Note> NOTE = ObjectKind.relation("NOTE", Note.class);
    private static final Name ATTIC = Name.of("MAIN", "ATTIC");

    record Note(String text) {}

    record RicherNote(String text, Optional<Instant> due, List<Field> columns, long count) {}

    record Login(Credentials keys) {}

    @Test
    void clientsThatRaceToOpenANewLakehouseShareItsFirstObjects() {
        List<CompletableFuture<String>> ids = Stream.generate(() -> CompletableFuture.supplyAsync(
                        () -> {
                            try (Metastore store = SqliteMetastore.open(folder.resolve("new.db"))) {
                                return open(store, NOON)
                                        .autocommit(
                                                ROLE,
                                                t -> t.objects()
                                                        .require(Kinds.SCHEMA, Name.of("MAIN", "PUBLIC"))
                                                        .id());
                            }
                        },
                        work -> new Thread(work).start()))
                .limit(4)
                .toList();
        assertThat(ids.stream().map(CompletableFuture::join).distinct()).hasSize(1);
    }

    @Test
    void aNewerFormatIsRefused() {
        metastore.commit("upgrade", List.of(), List.of(new Change.Put("format", "{\"version\":3}")));
        assertFails(ErrorCode.UNSUPPORTED, () -> open(metastore, NOON)).withMessageContaining("Upgrade Firn");
    }

    @Test
    void anObjectKeepsItsIdentityThroughARenameButNotAReplacement() {
        CatalogObject<Note> first = get(t -> t.objects().create(NOTE, inPublic("a/b"), new Note("one")));
        commit(t -> t.objects().rename(t.objects().require(Kinds.DATABASE, Kinds.MAIN), Name.of("OTHER")));
        Name moved = Name.of("OTHER", "PUBLIC", "a/b");
        CatalogObject<Note> found = get(t -> t.objects().byId(NOTE, first.id())).orElseThrow();
        assertThat(found)
                .extracting("name", "owner", "createdOn", "definition")
                .containsExactly(moved, ROLE, NOON, new Note("one"));

        commit(t -> t.objects().create(NOTE, moved, new Note("three"), "", Traits.PLAIN, true));
        commit(t -> {
            assertThat(t.objects().byId(first.id())).isEmpty();
            assertThat(t.objects().list(NOTE))
                    .extracting(CatalogObject::definition)
                    .containsExactly(new Note("three"));
        });
    }

    @Test
    void kindsThatShareANameSpaceCannotShareANameOrReplaceEachOther() {
        commit(t -> t.objects().create(NOTE, inPublic("N"), new Note("")));
        assertFails(
                        ErrorCode.OBJECT_EXISTS,
                        () -> commit(
                                t -> t.objects().create(Kinds.TABLE, inPublic("N"), PLAIN, "", Traits.PLAIN, true)))
                .withMessage("Note MAIN.PUBLIC.N already exists.");
        assertFails(ErrorCode.WRONG_OBJECT_KIND, () -> commit(t -> t.objects().require(Kinds.TABLE, inPublic("N"))))
                .withMessage("MAIN.PUBLIC.N is a note, not a table.");
    }

    @Test
    void anUnknownNameSaysWhichPartIsWrong() {
        commit(t -> t.objects().create(NOTE, inPublic("ORDERS"), new Note("")));
        assertFails(ErrorCode.OBJECT_NOT_FOUND, () -> commit(t -> t.objects().require(NOTE, inPublic("ORDER"))))
                .withMessage("Note MAIN.PUBLIC.ORDER does not exist. Did you mean ORDERS?");
        assertFails(
                        ErrorCode.OBJECT_NOT_FOUND,
                        () -> commit(t -> t.objects().require(NOTE, Name.of("MAIN", "PUBLIK", "ORDERS"))))
                .withMessage("Schema MAIN.PUBLIK does not exist. Did you mean PUBLIC?");
    }

    @Test
    void aDefinitionMayGainComponents() {
        ObjectKind<RicherNote> later = ObjectKind.relation("NOTE", RicherNote.class);
        RicherNote rich = new RicherNote(
                "new", Optional.of(NOON), List.of(new Field("A", SqlType.list(SqlType.decimal(9, 2)))), 7);
        commit(t -> t.objects().create(NOTE, inPublic("A"), new Note("old")));
        commit(t -> t.objects().create(later, inPublic("B"), rich));
        commit(t -> assertThat(t.objects().list(later))
                .extracting(CatalogObject::definition)
                .containsExactly(new RicherNote("old", Optional.empty(), List.of(), 0), rich));
    }

    @Test
    void noObjectIsBornUnderASchemaThatIsBeingDropped() {
        Consumer<Transaction> create = t -> t.objects().create(NOTE, ATTIC.child("N"), new Note(""));
        Consumer<Transaction> drop = t -> t.objects().drop(t.objects().require(Kinds.SCHEMA, ATTIC));

        commit(t -> t.objects().create(Kinds.SCHEMA, ATTIC, Kinds.Container.PLAIN));
        assertFails(CONFLICT, () -> race(create, drop)).withMessageContaining("Schema MAIN.ATTIC");
        commit(t -> t.objects().create(Kinds.SCHEMA, ATTIC, Kinds.Container.PLAIN));
        assertFails(CONFLICT, () -> race(drop, create));

        commit(drop);
        try (Metastore.View view = metastore.view()) {
            assertThat(view.scan("object/").toString()).doesNotContain("NOTE");
        }
    }

    @Test
    void onlyChangesToTheSameObjectConflict() {
        Consumer<Transaction> createA = t -> t.objects().create(NOTE, inPublic("A"), new Note(""));
        assertFails(CONFLICT, () -> race(createA, createA));
        race(
                t -> t.objects().create(NOTE, inPublic("B"), new Note("")),
                t -> t.objects().create(NOTE, inPublic("C"), new Note("")));

        CatalogObject<Note> stale = get(t -> t.objects().require(NOTE, inPublic("A")));
        commit(t -> t.objects().update(stale.withDefinition(new Note("first"))));
        assertFails(CONFLICT, () -> commit(t -> t.objects().update(stale.withComment("second"))));
        assertFails(
                CONFLICT,
                () -> commit(t -> {
                    t.objects().requireUnchanged(stale);
                    t.objects().create(NOTE, inPublic("D"), new Note(""));
                }));
    }

    @Test
    void historyCommitsWithItsTransactionAndExpires() {
        History.Topic<Note> topic = new History.Topic<>("note", Note.class, Duration.ofDays(1));
        try (Transaction abandoned = catalog.begin(ROLE)) {
            abandoned.history().append(topic, "1", new Note("never"));
        }
        commit(t -> t.history().append(topic, "1", new Note("one")));
        commit(t -> t.history().append(topic, "10", new Note("ten")));
        commit(t -> {
            assertThat(t.history().read(topic, "1")).containsExactly(new Note("one"));
            assertThat(t.history().read(topic)).hasSize(2);
        });
        catalog = open(metastore, NOON.plus(Duration.ofHours(25)));
        commit(t -> assertThat(t.history().read(topic)).isEmpty());
    }

    @Test
    void literalSecretsAreStoredEncryptedAndNeedTheirKey() throws IOException {
        ObjectKind<Login> kind = ObjectKind.relation("LOGIN", Login.class);
        Login login = new Login(new Credentials("env:KEY_ID", "hunter2", "t0ken"));
        commit(t -> t.objects().create(kind, inPublic("L"), login));

        assertThat(storedText()).contains("env:KEY_ID").doesNotContain("hunter2", "t0ken");
        assertThat(Files.getPosixFilePermissions(folder.resolve("secret.key")))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
        catalog = open(metastore, NOON);
        assertThat(get(t -> t.objects().require(kind, inPublic("L"))).definition())
                .isEqualTo(login);

        catalog = CatalogOpener.open(
                metastore,
                volumes,
                catalog.clock(),
                Secrets.withKey("another"),
                StorageLocation.local(folder.resolve("tables")));
        assertFails(ErrorCode.INVALID_STATE, () -> commit(t -> t.objects().require(kind, inPublic("L"))))
                .withMessageContaining("FIRN_SECRET_KEY");
    }

    private String storedText() {
        try (Metastore.View view = metastore.view()) {
            return view.scan("").toString();
        }
    }
}
