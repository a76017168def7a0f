package dev.firn.sql.internal.bind.expression;

import dev.firn.api.Name;
import java.util.regex.Pattern;

/** Snowflake's functions that Firn lacks. A call of one is refused as unsupported, so that it is not taken for a typo. */
final class UnsupportedFunctions {
    private static final Pattern NAMES = Pattern.compile("""
            (SYSTEM\\$|AI_|ST_|H3_|VECTOR_|HLL_|MINHASH|BITMAP_|APPROX_TOP_K|APPROX_PERCENTILE_|MD5_NUMBER_).+
            | (TRY_)?TO_GEO(GRAPHY|METRY) | (TRY_)?(EN|DE)CRYPT(_RAW)? | COMPRESS | DECOMPRESS_(STRING|BINARY)
            | CURRENT_(ACCOUNT(_NAME)?|ORGANIZATION_NAME|REGION|SESSION|VERSION|CLIENT|STATEMENT|SCHEMAS|IP_ADDRESS)
            | APPROX_TOP_K | MINHASH | APPROXIMATE_(JACCARD_INDEX|SIMILARITY) | SOUNDEX(_P123)? | JAROWINKLER_SIMILARITY
            | COLLATE | COLLATION | SEARCH | PARSE_IP | HAVERSINE | ZIPF | REGR_VAL[XY] | RTRIMMED_LENGTH | GET_DDL
            | GET_PRESIGNED_URL | BUILD_(SCOPED|STAGE)_FILE_URL
            """, Pattern.COMMENTS);

    private UnsupportedFunctions() {}

    static boolean has(Name name) {
        return name.parts().size() == 1 && NAMES.matcher(name.last()).matches();
    }
}
