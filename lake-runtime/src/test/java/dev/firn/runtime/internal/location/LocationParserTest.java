package dev.firn.runtime.internal.location;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.api.ErrorCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LocationParserTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "jdbc:postgresql://me:hunter2@127.0.0.1/lake",
                "jdbc:postgresql://127.0.0.1/lake;password=hunter2",
                "jdbc:postgresql://127.0.0.1/lake&password=hunter2",
                "jdbc:postgresql://127.0.0.1/lake?user=me;password=hunter2",
                "jdbc:postgresql://127.0.0.1/lake?password=hunter2%",
                "postgres://me:hunter2@127.0.0.1/lake",
                "jdbc:mysql://127.0.0.1/lake?password=hunter2",
                "s3://me:hunter2@bucket/lake",
                "s3://bucket/lake?secret=hunter2"
            })
    void aBadLocationIsRefusedWithoutItsPassword(String location) {
        assertThatThrownBy(() -> LocationParser.home(location))
                .hasFieldOrPropertyWithValue("code", ErrorCode.INVALID_OPTION)
                .satisfies(e -> assertThat(Stream.iterate(e, Objects::nonNull, Throwable::getCause)
                                .map(Throwable::toString))
                        .noneMatch(text -> text.contains("hunter2")));
    }

    @Test
    void aPasswordReachesTheDriverAndNothingThatIsShown() {
        String location = "jdbc:postgresql://127.0.0.1:1,[::1]:2/lake?user=me&password=hunter2%26";

        LakehouseLocation home = LocationParser.home(location);

        assertThat(((LakehouseLocation.Postgres) home).url().parameters()).containsEntry("password", "hunter2&");
        assertThat(home.toString()).doesNotContain("hunter2");
        assertThat(LocationParser.shown(location)).isEqualTo("jdbc:postgresql://127.0.0.1:1,[::1]:2/lake");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/data/lake?db=main",
                "file:///data/lake?password=hunter2",
                "./lake;password=hunter2",
                "//localhost/main",
                "mem:lake",
                ":memory:",
                "s3:/bucket/lake",
                "~/lake",
                "${LAKE}",
                " /data/lake"
            })
    void aMistakeMakesNoNewLakehouse(String location) {
        assertThatThrownBy(() -> LocationParser.home(location))
                .hasFieldOrPropertyWithValue("code", ErrorCode.INVALID_OPTION)
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void aFolderThatExistsMayHaveAnyName(@TempDir Path parent) throws IOException {
        Path folder = Files.createDirectory(parent.resolve("lake?db=main"));

        assertThat(LocationParser.home(folder.toString())).isEqualTo(new LakehouseLocation.Folder(folder));
    }

    @Test
    void theSpellingsOfABucketAreOnePlace() {
        assertThat(LocationParser.home("s3a://bucket/lake/")).isEqualTo(LocationParser.home("S3://bucket/lake"));
    }

    @Test
    void withoutAHomeToWriteToTheCacheIsATemporaryFolder(@TempDir Path folder) throws IOException {
        Path file = Files.createFile(folder.resolve("file"));

        assertThat(UserFolders.cache(Map.of("XDG_CACHE_HOME", folder.toString())))
                .isEqualTo(folder.resolve("firn"));
        assertThat(UserFolders.cache(Map.of("XDG_CACHE_HOME", file.toString())))
                .hasParentRaw(Path.of(System.getProperty("java.io.tmpdir")));
    }
}
