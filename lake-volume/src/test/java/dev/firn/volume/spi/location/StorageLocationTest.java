package dev.firn.volume.spi.location;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StorageLocationTest {
    @Test
    void aUrlHasOneStoredForm() {
        assertThat(StorageLocation.of("S3://bucket").url()).isEqualTo("s3://bucket/");
        assertThat(StorageLocation.of("s3compat://b/a b%20").url()).isEqualTo("s3compat://b/a b%20/");
        assertThat(StorageLocation.of("file:/a/../b").url()).isEqualTo("file:///b/");
        assertThat(StorageLocation.of("file://./data")).isEqualTo(StorageLocation.local(Path.of("data")));
        assertThat(StorageLocation.of("s3://b/").withEndpoint("127.0.0.1:9000").endpoint())
                .isEqualTo("https://127.0.0.1:9000");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "bucket/path",
                "s3://",
                "s3://b/../c",
                "s3://key:hunter2@b/",
                "file://host/x",
                "ftp://x/",
                "hdfs://me:hunter2@nn/",
                "hdfs://nn/a/../..",
                "azure://account/container/",
                "gcs://b/./c"
            })
    void aBadUrlIsRefusedWithoutRepeatingAPassword(String url) {
        assertThatThrownBy(() -> StorageLocation.of(url))
                .hasMessageNotContaining("hunter2")
                .isInstanceOfSatisfying(
                        FirnException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.INVALID_OPTION));
    }

    @Test
    void hadoopTakesAnySchemeButFirnsOwn() {
        assertThat(StorageLocation.of(StorageProvider.HDFS, "OFS://om:9862/v").url())
                .isEqualTo("ofs://om:9862/v/");
        assertThat(StorageLocation.of(StorageProvider.HDFS, "s3a://b").url()).isEqualTo("s3a://b/");
        assertThatThrownBy(() -> StorageLocation.of(StorageProvider.HDFS, "file:///a/"))
                .hasMessageContaining("must start with hdfs://");
    }

    @Test
    void thePartsMustFitTheProvider() {
        assertThatThrownBy(() -> StorageLocation.of(StorageProvider.S3, "file:///a/"))
                .hasMessageContaining("must start with s3://");
        assertThatThrownBy(() -> StorageLocation.of("file:///a/").withCredentials(Credentials.of("k", "s")))
                .hasMessageContaining("takes no");
    }

    @Test
    void keysNeverShow() {
        assertThat(StorageLocation.of("s3://b/")
                        .withCredentials(Credentials.of("AKIA1", "hunter2"))
                        .toString())
                .doesNotContain("AKIA1", "hunter2");
    }

    @Test
    void aReferenceIsResolvedFromTheEnvironment() {
        Credentials keys = Credentials.of("id", "env:KEY");
        assertThat(keys.resolve(Map.of("KEY", "s"))).isEqualTo(Credentials.of("id", "s"));
        assertThatThrownBy(() -> keys.resolve(Map.of())).hasMessageContaining("variable KEY");
    }
}
