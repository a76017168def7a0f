package dev.firn.volume.internal.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.volume.internal.cache.FileCache;
import dev.firn.volume.spi.file.StoredFile;
import dev.firn.volume.spi.location.StorageLocation;
import dev.firn.volume.spi.location.VolumeSettings;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;
import software.amazon.awssdk.services.s3.model.PutObjectResponse;
import software.amazon.awssdk.services.s3.model.S3Exception;

class S3StoreTest {
    private final Bucket bucket = new Bucket();
    private FileCache cache;
    private S3Store store;

    @BeforeEach
    void open(@TempDir Path folder) throws IOException {
        cache = new FileCache(folder, 1000);
        store = new S3Store(
                S3Connection.of(
                        StorageLocation.of("s3://b/").withEndpoint("127.0.0.1:1"),
                        Optional.empty(),
                        Optional.empty(),
                        VolumeSettings.of(folder, 0)),
                bucket,
                cache);
    }

    @AfterEach
    void close() {
        store.close();
        cache.close();
    }

    @Test
    void aFileJustWrittenIsReadWithoutARequest() throws IOException {
        String manifest = "s3://b/" + new UUID(1, 2) + "-m0.avro";
        store.publish(Files.writeString(store.draft("s3://b/"), "rows"), manifest);
        assertThat(bucket.objects).containsValue("rows");
        assertThat(store.size(manifest)).contains(4L);
        assertThat(store.fetch(manifest, "")).hasContent("rows");
        try (InputStream in = store.open(manifest)) {
            assertThat(in).hasContent("rows");
        }
        assertThat(bucket.downloads).isZero();
    }

    @Test
    void aStagedFileIsCachedByItsVersion() throws IOException {
        bucket.objects.put("f", "one");
        assertThat(store.fetchListed(listed("one", 3))).hasContent("one");
        assertThat(store.fetchListed(listed("one", 3))).hasContent("one");
        bucket.objects.put("f", "two");
        assertThat(store.fetchListed(listed("two", 3))).hasContent("two");
        assertThat(bucket.downloads).isEqualTo(2);
    }

    @Test
    void anotherVersionIsNeitherReturnedNorCached() {
        bucket.objects.put("f", "two");
        for (int attempt = 0; attempt < 2; attempt++) {
            assertThatThrownBy(() -> store.fetchListed(listed("one", 3))).isInstanceOf(ChangedFileException.class);
        }
    }

    @Test
    void aDownloadThatIsShorterThanItsListingIsNeitherReturnedNorCached() {
        bucket.objects.put("f", "one");

        for (int attempt = 0; attempt < 2; attempt++) {
            assertThatThrownBy(() -> store.fetchListed(listed("one", 4))).hasMessageContaining("3 bytes of it arrived");
        }
    }

    private static StoredFile listed(String etag, long size) {
        return new StoredFile("s3://b/f", size, etag, Instant.EPOCH);
    }

    @Test
    void aRefusalLosesTheWordsOfTheServer() {
        assertThatThrownBy(() -> store.fetch("s3://b/other", ""))
                .isInstanceOf(AccessDeniedException.class)
                .hasMessageNotContaining("AKIA1")
                .hasNoCause();
    }

    /** Its objects are their own ETags, and it denies access to any that it lacks. */
    private static final class Bucket implements S3Client {
        final Map<String, String> objects = new HashMap<>();
        int downloads;

        @Override
        public PutObjectResponse putObject(PutObjectRequest request, Path file) {
            try {
                objects.put(request.key(), Files.readString(file));
                return PutObjectResponse.builder().build();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        public GetObjectResponse getObject(GetObjectRequest request, Path file) {
            downloads++;
            String content = objects.get(request.key());
            if (content == null) {
                throw S3Exception.builder()
                        .statusCode(403)
                        .message("AKIA1 is denied")
                        .build();
            }
            try {
                Files.writeString(file, content);
                return GetObjectResponse.builder().eTag('"' + content + '"').build();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        public String serviceName() {
            return SERVICE_NAME;
        }

        @Override
        public void close() {}
    }
}
