package dev.firn.catalog.spi.staging;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.deser.std.StdDelegatingDeserializer;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.StdDelegatingSerializer;
import com.fasterxml.jackson.databind.util.StdConverter;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.volume.spi.location.Credentials;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Turns records into the JSON that the metastore holds, and back. Only their components are stored. {@link Credentials}
 * are encrypted wherever they stand, so no kind of object can forget to.
 */
public final class StoredJson {
    private final ObjectMapper mapper;
    private final Secrets secrets;

    private record SealedCredentials(
            String keyId, String secretKey, @Nullable String token) {}

    public StoredJson(Secrets secrets) {
        JsonMapper.Builder builder = JsonMapper.builder()
                .addModules(new Jdk8Module(), new JavaTimeModule(), sealing(secrets))
                .visibility(PropertyAccessor.IS_GETTER, Visibility.NONE)
                .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                .disable(SerializationFeature.FAIL_ON_EMPTY_BEANS)
                .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
                .disable(SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS)
                .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);
        for (Class<?> collection : List.of(List.class, Set.class, Map.class)) {
            builder.withConfigOverride(
                    collection, override -> override.setSetterInfo(JsonSetter.Value.forValueNulls(Nulls.AS_EMPTY)));
        }
        this.mapper = builder.build();
        this.secrets = secrets;
    }

    private static SimpleModule sealing(Secrets secrets) {
        StdConverter<Credentials, SealedCredentials> seal = new StdConverter<>() {
            @Override
            public SealedCredentials convert(Credentials plain) {
                Credentials sealed = plain.map(secrets::seal);
                return new SealedCredentials(sealed.keyId(), sealed.secretKey(), sealed.token());
            }
        };
        StdConverter<SealedCredentials, Credentials> unseal = new StdConverter<>() {
            @Override
            public Credentials convert(SealedCredentials sealed) {
                return new Credentials(sealed.keyId(), sealed.secretKey(), sealed.token()).map(secrets::unseal);
            }
        };
        StdConverter<Secret, String> hide = new StdConverter<>() {
            @Override
            public String convert(Secret plain) {
                return secrets.seal(plain.value());
            }
        };
        StdConverter<String, Secret> reveal = new StdConverter<>() {
            @Override
            public Secret convert(String sealed) {
                return new Secret(secrets.unseal(sealed));
            }
        };
        return new SimpleModule()
                .addSerializer(Secret.class, new StdDelegatingSerializer(hide))
                .addDeserializer(Secret.class, new StdDelegatingDeserializer<>(reveal))
                .addSerializer(Credentials.class, new StdDelegatingSerializer(seal))
                .addDeserializer(Credentials.class, new StdDelegatingDeserializer<>(unseal));
    }

    /** Encrypts text that holds a secret. Unlike a {@link Secret}, the result can be read and stored again without the key. */
    public String seal(String text) {
        return secrets.seal(text);
    }

    public String unseal(String sealed) {
        return secrets.unseal(sealed);
    }

    public String write(Object value) {
        try {
            return mapper.writeValueAsString(value);
        } catch (JsonProcessingException e) {
            throw unwritable(value, e);
        }
    }

    public <T> T read(String text, Class<T> type) {
        try {
            return mapper.readValue(text, type);
        } catch (JsonProcessingException e) {
            throw unreadable(type, e);
        }
    }

    public JsonNode tree(Object value) {
        return read(write(value), JsonNode.class);
    }

    /** Returns a value that is either of this type already, or a {@link #tree} of one. */
    public <T> T convert(Object value, Class<T> type) {
        try {
            return value instanceof JsonNode tree ? mapper.treeToValue(tree, type) : type.cast(value);
        } catch (JsonProcessingException e) {
            throw unreadable(type, e);
        }
    }

    private static FirnException unwritable(Object value, JsonProcessingException e) {
        return e.getCause() instanceof FirnException known
                ? known
                : ErrorCode.INTERNAL
                        .error("Cannot store a " + value.getClass().getSimpleName())
                        .causedBy(e);
    }

    private static FirnException unreadable(Class<?> type, JsonProcessingException e) {
        return e.getCause() instanceof FirnException known
                ? known
                : ErrorCode.STORAGE_FAILURE
                        .error("The metastore holds a " + type.getSimpleName() + " that cannot be read")
                        .causedBy(e);
    }
}
