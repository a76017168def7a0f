package dev.firn.lakehouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.FirnException;
import dev.firn.runtime.internal.settings.Setting;
import dev.firn.testing.Lakes;
import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BuilderTest {
    @TempDir
    Path dir;

    @Test
    void everySettingHasATypedMethod() {
        assertThat(Stream.of(Lakehouse.Builder.class.getMethods())
                        .map(Method::getName)
                        .map(name -> name.replaceAll("[A-Z]", "_$0").toLowerCase(Locale.ROOT)))
                .containsAll(Setting.all().stream().map(Setting::key).toList());
    }

    @Test
    void typedSettingsTakeEffectAndTheLastCallWins() throws IOException {
        Lakehouse.Builder builder = Lakehouse.builder()
                .defaultVolume(dir.resolve("first").toString())
                .set("DEFAULT_VOLUME", dir.resolve("second").toString())
                .defaultVolume(dir.resolve("last").toString())
                .engineMemory(256L << 20)
                .engineThreads(1)
                .scratchDir(dir.resolve("spill"))
                .cacheSize("1GB")
                .secretKey("a passphrase");
        try (Lakehouse lake = builder.open(dir.resolve("lake").toString())) {
            lake.session().execute("CREATE TABLE t AS SELECT 1 AS n");

            assertThat(Lakes.filesUnder(dir.resolve("last"))).isNotEmpty();
            assertThat(dir.resolve("spill")).exists();
        }
    }

    @Test
    void aBadValueIsRefusedUnderItsSettingsNameAndNothingIsMade() {
        Map<String, UnaryOperator<Lakehouse.Builder>> mistakes = Map.of(
                "engine_memory", builder -> builder.engineMemory(512),
                "engine_threads", builder -> builder.engineThreads(0),
                "scratch_size", builder -> builder.scratchSize(-1),
                "cache_size", builder -> builder.cacheSize("lots"),
                "cache_dir", builder -> builder.cacheDir(null),
                "s3_endpoint", builder -> builder.s3Endpoint(URI.create("http://user:hunter2@127.0.0.1")),
                "metastore_user", builder -> builder.metastoreUser(" "),
                "metastore_password", builder -> builder.metastorePassword(null),
                "secret_key", builder -> builder.secretKey(null));

        mistakes.forEach((name, mistake) -> assertThatThrownBy(() -> mistake.apply(Lakehouse.builder())
                        .open(dir.resolve("lake").toString()))
                .isInstanceOf(FirnException.class)
                .hasMessageStartingWith("Setting " + name)
                .hasMessageNotContaining("hunter2"));
        assertThat(dir).isEmptyDirectory();
    }

    @Test
    void aLakehouseOpensUnderAContextClassLoaderThatSeesNothing() throws IOException {
        ClassLoader before = Thread.currentThread().getContextClassLoader();
        try (URLClassLoader empty = new URLClassLoader(new URL[0], null)) {
            Thread.currentThread().setContextClassLoader(empty);
            try (Lakehouse lake = Lakehouse.open(dir.toString());
                    Session session = lake.session()) {
                session.execute("CREATE TABLE t AS SELECT 1 AS n");
                assertThat(Lakes.rows(session, "SELECT n FROM t")).containsExactly("1");
            }
        } finally {
            Thread.currentThread().setContextClassLoader(before);
        }
    }
}
