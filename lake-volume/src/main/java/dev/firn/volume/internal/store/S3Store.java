package dev.firn.volume.internal.store;

import dev.firn.volume.internal.StoredFile;
import dev.firn.volume.internal.Urls;
import dev.firn.volume.internal.cache.FileCache;
import dev.firn.volume.internal.cache.Folders;
import java.io.IOException;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.iceberg.io.SeekableInputStream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;

/**
 * An S3 server, with the local cache in front of it. It talks to the SDK itself, as Iceberg's S3FileIO shows no ETags,
 * cuts a key at {@code ?} or {@code #}, and keeps threads that cannot be stopped.
 */
public final class S3Store implements Store, AutoCloseable {
    /** Iceberg puts a UUID in the name of each file that it will never write again. */
    private static final Pattern IMMUTABLE =
            Pattern.compile(".*\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}[^/]*");

    private final String server;
    private final S3Client client;
    private final FileCache cache;

    /** Makes a client, which connects at its first request. */
    public S3Store(S3Connection connection, FileCache cache) {
        this(connection.endpoint().map(Object::toString).orElse("Amazon S3"), connection.newClient(), cache);
    }

    S3Store(String server, S3Client client, FileCache cache) {
        this.server = server;
        this.client = client;
        this.cache = cache;
    }

    @Override
    public List<StoredFile> list(String prefix) throws IOException {
        String bucket = Urls.bucket(prefix);
        return request(
                prefix,
                () ->
                        client
                                .listObjectsV2Paginator(
                                        list -> list.bucket(bucket).prefix(Urls.key(prefix)))
                                .contents()
                                .stream()
                                // Consoles make an empty object for each folder.
                                .filter(object -> !object.key().endsWith("/"))
                                .map(object -> new StoredFile(
                                        "s3://" + bucket + "/" + object.key(),
                                        object.size(),
                                        bare(object.eTag()),
                                        object.lastModified()))
                                .toList());
    }

    @Override
    public Optional<StoredFile> find(String location) throws IOException {
        try {
            HeadObjectResponse head = request(
                    location,
                    () -> client.headObject(
                            get -> get.bucket(Urls.bucket(location)).key(Urls.key(location))));
            return Optional.of(new StoredFile(location, head.contentLength(), bare(head.eTag()), head.lastModified()));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }

    @Override
    public Optional<Long> size(String location) throws IOException {
        Optional<Long> cached =
                IMMUTABLE.matcher(location).matches() ? cache.size(key(location, null)) : Optional.empty();
        return cached.isPresent() ? cached : Store.super.size(location);
    }

    @Override
    public SeekableInputStream open(String location) throws IOException {
        Path link = cache.newPath();
        try {
            if (IMMUTABLE.matcher(location).matches()) {
                cache.link(key(location, null), link, file -> download(location, null, file));
            } else {
                download(location, null, link);
            }
            return new PathInputStream(link);
        } finally {
            Folders.discard(link);
        }
    }

    @Override
    public Optional<Path> newLease() throws IOException {
        return Optional.of(Files.createDirectory(cache.newPath()));
    }

    @Override
    public Path fetch(String location, @Nullable String etag, Path lease) throws IOException {
        Path link = lease.resolve(UUID.randomUUID().toString());
        cache.link(key(location, etag), link, file -> download(location, etag, file));
        return link;
    }

    @Override
    public Path draft(String folder) throws IOException {
        return cache.newPath();
    }

    @Override
    public void publish(Path file, String location) throws IOException {
        request(
                location,
                () -> client.putObject(put -> put.bucket(Urls.bucket(location)).key(Urls.key(location)), file));
        cache.keep(key(location, null), file);
    }

    @Override
    public void delete(String location) throws IOException {
        cache.forget(key(location, null));
        request(
                location,
                () -> client.deleteObject(
                        delete -> delete.bucket(Urls.bucket(location)).key(Urls.key(location))));
    }

    @Override
    public void close() {
        client.close();
    }

    private void download(String location, @Nullable String etag, Path file) throws IOException {
        GetObjectResponse response;
        try {
            response = request(
                    location,
                    () -> client.getObject(
                            get -> get.bucket(Urls.bucket(location)).key(Urls.key(location)), file));
        } catch (NoSuchFileException e) {
            throw etag == null ? e : ChangedFileException.deleted();
        }
        if (etag != null && !etag.equals(bare(response.eTag()))) {
            throw ChangedFileException.overwritten();
        }
    }

    private String key(String location, @Nullable String etag) {
        return server + "\n" + (etag == null ? "" : etag) + "\n" + location;
    }

    private static String bare(String etag) {
        return etag.replace("\"", "");
    }

    private <T> T request(String location, Supplier<T> request) throws IOException {
        try {
            return request.get();
        } catch (SdkException e) {
            throw translate(location, e);
        }
    }

    /** Leaves the SDK's exception out, even as a cause: servers repeat key ids and signatures in their answers. */
    private IOException translate(String location, SdkException failure) {
        if (failure instanceof AwsServiceException answer) {
            String code = answer.awsErrorDetails() == null
                    ? null
                    : answer.awsErrorDetails().errorCode();
            String status = "HTTP " + answer.statusCode() + (code == null ? "" : " " + code);
            return switch (answer.statusCode()) {
                case 401, 403 -> new AccessDeniedException(location, null, "access is denied (" + status + ")");
                case 404 ->
                    new NoSuchFileException(
                            location, null, "NoSuchBucket".equals(code) ? "the bucket does not exist" : null);
                default -> new IOException(server + " answered " + status);
            };
        }
        if (String.valueOf(failure.getMessage()).contains("Unable to load credentials")) {
            return new AccessDeniedException(location, null, "the AWS default chain found no credentials");
        }
        Throwable cause = failure;
        while (cause.getCause() != null) {
            cause = cause.getCause();
        }
        if (cause instanceof ConnectException || cause instanceof UnknownHostException) {
            return new ConnectException(server + " cannot be reached");
        }
        return cause instanceof IOException known ? known : new IOException("the request to " + server + " failed");
    }
}
