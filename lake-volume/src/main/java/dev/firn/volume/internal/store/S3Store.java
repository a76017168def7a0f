package dev.firn.volume.internal.store;

import dev.firn.volume.internal.cache.FileCache;
import dev.firn.volume.internal.cache.PartialCopy;
import dev.firn.volume.spi.file.ByteRange;
import dev.firn.volume.spi.file.DamagedFileException;
import dev.firn.volume.spi.file.ParquetTrailer;
import dev.firn.volume.spi.file.StoredFile;
import dev.firn.volume.spi.location.AssumedRole;
import dev.firn.volume.spi.location.Encryption;
import dev.firn.volume.spi.location.Urls;
import java.io.IOException;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.ResponseBytes;
import software.amazon.awssdk.core.exception.RetryableException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.services.s3.model.ServerSideEncryption;
import software.amazon.awssdk.services.sts.model.StsException;

/**
 * An S3 server. It talks to the SDK itself, as Iceberg's S3FileIO shows no ETags, has no conditional write, cuts a key
 * at {@code ?} or {@code #}, and keeps threads that cannot be stopped.
 */
final class S3Store extends RemoteStore implements AutoCloseable {
    private static final int MAX_COLLISIONS = 10;

    /** Most footers are shorter, and so take one request. */
    private static final int USUAL_TAIL_BYTES = 128 << 10;

    private final S3Connection connection;
    private final S3Client client;

    S3Store(S3Connection connection, S3Client client, FileCache cache) {
        super(connection.endpoint().map(Object::toString).orElse("Amazon S3"), cache);
        this.connection = connection;
        this.client = client;
    }

    @Override
    public List<StoredFile> list(String prefix) throws IOException {
        String bucket = Urls.bucket(prefix);
        String top = prefix.substring(0, prefix.indexOf(':')) + "://" + bucket + "/";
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
                                        top + object.key(), object.size(), bare(object.eTag()), object.lastModified()))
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
    public Optional<byte[]> read(String location) throws IOException {
        try {
            return Optional.of(request(
                            location,
                            () -> client.getObjectAsBytes(
                                    get -> get.bucket(Urls.bucket(location)).key(Urls.key(location))))
                    .asByteArrayUnsafe());
        } catch (NoSuchFileException e) {
            if (e.getReason() != null) {
                throw e;
            }
            return Optional.empty();
        }
    }

    @Override
    public boolean create(String location, byte[] content) throws IOException {
        PutObjectRequest.Builder put = put(location).ifNoneMatch("*");
        if (!connection.isAmazon()) {
            // MinIO hangs up after a refusal without saying so, which would fail the next request.
            put.overrideConfiguration(request -> request.putHeader("Connection", "close"));
        }
        int sent = 0;
        while (true) {
            try {
                client.putObject(put.build(), RequestBody.fromBytes(content));
                return true;
            } catch (S3Exception e) {
                sent += Objects.requireNonNullElse(e.numAttempts(), 2);
                if (e.statusCode() == 412) {
                    // If the answer to an earlier attempt was lost, the file that is in the way may be this one.
                    return sent > 1 && Arrays.equals(read(location).orElse(null), content);
                } else if (e.statusCode() == 501) {
                    throw new UnconditionalStoreException(server() + " has no conditional writes");
                } else if (e.statusCode() != 409 || sent >= MAX_COLLISIONS) {
                    // Amazon answers 409 while another write to the key is under way.
                    throw translate(location, e);
                }
            } catch (SdkException e) {
                throw translate(location, e);
            }
        }
    }

    @Override
    void download(String location, Path file) throws IOException {
        downloadVersion(location, file);
    }

    @Override
    String downloadVersion(String location, Path file) throws IOException {
        return bare(request(
                        location,
                        () -> client.getObject(
                                get -> get.bucket(Urls.bucket(location)).key(Urls.key(location)), file))
                .eTag());
    }

    @Override
    public Optional<PartialCopy> fetchFooter(String location, String version) throws IOException {
        return partialCopy(location, version, file -> {
            ResponseBytes<GetObjectResponse> last = last(location, USUAL_TAIL_BYTES);
            int tail = ParquetTrailer.tailBytes(last.asByteArrayUnsafe())
                    .orElseThrow(() -> new DamagedFileException("it does not end as a Parquet file does"));
            String range = last.response().contentRange();
            long size = range == null
                    ? last.asByteArrayUnsafe().length
                    : Long.parseLong(range.substring(range.indexOf('/') + 1));
            if (tail >= size) {
                throw new DamagedFileException("its footer is longer than it is");
            }
            byte[] bytes = (tail <= last.asByteArrayUnsafe().length ? last : last(location, tail)).asByteArrayUnsafe();
            PartialCopy.create(
                    file,
                    size,
                    bare(last.response().eTag()),
                    Arrays.copyOfRange(bytes, bytes.length - tail, bytes.length));
        });
    }

    private ResponseBytes<GetObjectResponse> last(String location, int count) throws IOException {
        return request(
                location,
                () -> client.getObjectAsBytes(get -> get.bucket(Urls.bucket(location))
                        .key(Urls.key(location))
                        .range("bytes=-" + count)));
    }

    @Override
    public void fill(String location, ByteRange extent, PartialCopy.Sink copy) throws IOException {
        String range = "bytes=" + extent.offset() + "-" + (extent.end() - 1);
        request(
                location,
                () -> client.getObject(
                        get -> get.bucket(Urls.bucket(location))
                                .key(Urls.key(location))
                                .range(range),
                        (response, bytes) -> {
                            try {
                                // A server that knows no ranges sends the whole file.
                                bytes.skipNBytes(response.contentRange() == null ? extent.offset() : 0);
                                copy.write(bare(response.eTag()), bytes);
                                return extent;
                            } catch (IOException e) {
                                throw RetryableException.create("The transfer broke off", e);
                            }
                        }));
    }

    @Override
    void upload(Path file, String location) throws IOException {
        request(location, () -> client.putObject(put(location).build(), file));
    }

    /**
     * Deletes one object. Batch deletes are not used: some servers demand a checksum for them that the SDK does not
     * send.
     */
    @Override
    void remove(String location) throws IOException {
        request(
                location,
                () -> client.deleteObject(
                        delete -> delete.bucket(Urls.bucket(location)).key(Urls.key(location))));
    }

    @Override
    public void close() {
        client.close();
    }

    private PutObjectRequest.Builder put(String location) {
        PutObjectRequest.Builder put =
                PutObjectRequest.builder().bucket(Urls.bucket(location)).key(Urls.key(location));
        connection
                .encryption()
                .ifPresent(encryption -> put.serverSideEncryption(
                                encryption.type() == Encryption.Type.AWS_SSE_KMS
                                        ? ServerSideEncryption.AWS_KMS
                                        : ServerSideEncryption.AES256)
                        .ssekmsKeyId(encryption.kmsKeyId()));
        return put;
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

    /**
     * Turns the SDK's exception into an IOException and drops it, even as a cause: servers repeat key ids and
     * signatures in their answers.
     */
    private IOException translate(String location, SdkException failure) {
        if (failure instanceof AwsServiceException answer) {
            return refusal(location, answer);
        }
        if (String.valueOf(failure.getMessage()).contains("Unable to load credentials")) {
            return new AccessDeniedException(location, null, "the AWS default chain found no credentials");
        }
        Throwable cause = failure;
        while (cause.getCause() != null) {
            cause = cause.getCause();
        }
        if (cause instanceof ConnectException || cause instanceof UnknownHostException) {
            return new ConnectException(server() + " cannot be reached");
        }
        return cause instanceof IOException known ? known : new IOException("the request to " + server() + " failed");
    }

    private IOException refusal(String location, AwsServiceException answer) {
        String code = answer.awsErrorDetails() == null
                ? null
                : answer.awsErrorDetails().errorCode();
        String status = "HTTP " + answer.statusCode() + (code == null ? "" : " " + code);
        if (answer instanceof StsException) {
            String role = connection.role().map(AssumedRole::arn).orElse("of the AWS default chain");
            return new AccessDeniedException(
                    location, null, "the role " + role + " cannot be assumed (" + status + ")");
        }
        return switch (answer.statusCode()) {
            case 401, 403 -> new AccessDeniedException(location, null, "access is denied (" + status + ")");
            case 404 ->
                new NoSuchFileException(
                        location, null, "NoSuchBucket".equals(code) ? "the bucket does not exist" : null);
            default -> new IOException(server() + " answered " + status);
        };
    }
}
