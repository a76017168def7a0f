package dev.firn.catalog.internal.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;

/**
 * What the framing of an Avro file says, without its schema being parsed or a block unpacked. Avro's own reader takes a
 * block that is cut short for the end of the file.
 */
record AvroBlocks(Map<String, String> header, long records) {
    /** Throws unless the bytes are a header and whole blocks. */
    static AvroBlocks of(byte[] bytes) throws IOException {
        BinaryDecoder in = DecoderFactory.get().binaryDecoder(bytes, null);
        expect(in, DataFileConstants.MAGIC);
        Map<String, String> header = new HashMap<>();
        for (long count = in.readMapStart(); count > 0; count = in.mapNext()) {
            for (long i = 0; i < count; i++) {
                header.put(text(in, bytes), text(in, bytes));
            }
        }
        byte[] marker = fixed(in, DataFileConstants.SYNC_SIZE);
        long records = 0;
        while (!in.isEnd()) {
            records += in.readLong();
            in.skipFixed(length(in, bytes));
            expect(in, marker);
        }
        return new AvroBlocks(header, records);
    }

    private static String text(BinaryDecoder in, byte[] file) throws IOException {
        return new String(fixed(in, length(in, file)), UTF_8);
    }

    private static int length(BinaryDecoder in, byte[] file) throws IOException {
        long length = in.readLong();
        if (length < 0 || length > file.length) {
            throw new IOException("A length is out of range");
        }
        return (int) length;
    }

    private static byte[] fixed(BinaryDecoder in, int length) throws IOException {
        byte[] bytes = new byte[length];
        in.readFixed(bytes);
        return bytes;
    }

    private static void expect(BinaryDecoder in, byte[] marker) throws IOException {
        if (!Arrays.equals(fixed(in, marker.length), marker)) {
            throw new IOException("A marker is missing");
        }
    }
}
