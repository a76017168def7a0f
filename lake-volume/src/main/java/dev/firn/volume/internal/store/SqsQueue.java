package dev.firn.volume.internal.store;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.volume.spi.location.EventQueue;
import dev.firn.volume.spi.location.QueueAddress;
import dev.firn.volume.spi.location.Urls;
import dev.firn.volume.spi.location.VolumeSettings;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.DeleteMessageBatchRequestEntry;
import software.amazon.awssdk.services.sqs.model.Message;

/** An event queue in Amazon SQS. */
final class SqsQueue implements EventQueue {
    private static final int BATCH = 10;

    /** With no wait at all, SQS asks only some of its servers, and may miss what is there. */
    private static final int WAIT_SECONDS = 1;

    private final String url;
    private final SqsClient client;

    SqsQueue(QueueAddress address, VolumeSettings settings, SdkHttpClient http) {
        Map<String, String> environment = settings.environment();
        Region region = address.region()
                .or(() -> S3Connection.firstSet(environment, "AWS_REGION", "AWS_DEFAULT_REGION"))
                .map(Region::of)
                .orElseGet(S3Connection::profileRegion);
        Optional<URI> sts = S3Connection.firstSet(environment, "AWS_ENDPOINT_URL_STS")
                .map(Urls::endpoint)
                .or(() -> Optional.of(address.server()).filter(server -> !S3Connection.isAmazon(server)));
        S3Connection caller = new S3Connection(
                Optional.empty(),
                false,
                Optional.empty(),
                Optional.ofNullable(address.credentials()).map(keys -> keys.resolve(environment)),
                Optional.ofNullable(address.role()),
                sts,
                Optional.empty());
        this.url = address.url();
        this.client = SqsClient.builder()
                .httpClient(http)
                .region(region)
                .endpointOverride(address.server())
                .credentialsProvider(caller.identity(region, http))
                .build();
    }

    @Override
    public List<Delivery> receive() {
        List<Message> messages = request(() -> client.receiveMessage(receive ->
                        receive.queueUrl(url).maxNumberOfMessages(BATCH).waitTimeSeconds(WAIT_SECONDS)))
                .messages();
        return messages.stream()
                .map(message -> new Delivery(message.body(), message.receiptHandle()))
                .toList();
    }

    @Override
    public void delete(List<Delivery> deliveries) {
        List<DeleteMessageBatchRequestEntry> entries = IntStream.range(0, deliveries.size())
                .mapToObj(i -> DeleteMessageBatchRequestEntry.builder()
                        .id("m" + i)
                        .receiptHandle(deliveries.get(i).receipt())
                        .build())
                .toList();
        if (!entries.isEmpty()) {
            request(() -> client.deleteMessageBatch(
                            delete -> delete.queueUrl(url).entries(entries)))
                    .failed()
                    .stream()
                    .findFirst()
                    .ifPresent(entry -> {
                        throw failure("it did not delete a message (" + entry.code() + ")");
                    });
        }
    }

    /**
     * Sends a request. A failure drops the SDK's exception, even as a cause: servers repeat key ids and signatures in
     * their answers.
     */
    private <T> T request(Supplier<T> request) {
        try {
            return request.get();
        } catch (AwsServiceException answer) {
            String code = answer.awsErrorDetails() == null
                    ? null
                    : answer.awsErrorDetails().errorCode();
            throw failure("HTTP " + answer.statusCode() + (code == null ? "" : " " + code));
        } catch (SdkException e) {
            throw failure(
                    String.valueOf(e.getMessage()).contains("Unable to load credentials")
                            ? "the AWS default chain found no credentials"
                            : "its server gave no usable answer");
        }
    }

    private FirnException failure(String reason) {
        return ErrorCode.STORAGE_FAILURE
                .error("Cannot read the queue " + url + ": " + reason)
                .withRemedy("Check its URL, and that the keys allow sqs:ReceiveMessage and sqs:DeleteMessage.");
    }
}
