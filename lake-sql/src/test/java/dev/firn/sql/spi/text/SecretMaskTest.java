package dev.firn.sql.spi.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class SecretMaskTest {
    @Test
    void onlyTheSecretsGo() {
        assertThat(
                        SecretMask.sql(
                                "COPY INTO 's3://b/❄😀' FROM t CREDENTIALS=(aws_key_id='env:ID' AWS_SECRET_KEY => $$x$$) -- out"))
                .isEqualTo(
                        "COPY INTO 's3://b/❄😀' FROM t CREDENTIALS=(aws_key_id='env:ID' AWS_SECRET_KEY => '***') -- out");
        assertThat(SecretMask.sql("EXECUTE IMMEDIATE 'CREATE STAGE s URL=''u'' CREDENTIALS=(AWS_TOKEN=''x'')'"))
                .isEqualTo("EXECUTE IMMEDIATE 'CREATE STAGE s URL=''u'' CREDENTIALS=(AWS_TOKEN=''***'')'");
        assertThat(SecretMask.json("{\"n\": 1, \"db\": {\"Password\": \"x\", \"api_token\": \"env:T\"}}"))
                .isEqualTo("{\"db\":{\"Password\":\"***\",\"api_token\":\"env:T\"},\"n\":1}");
    }

    @Test
    void aSecretIsFoundWhereverItStandsAndHoweverItIsPutTogether() {
        for (String text : List.of(
                "COPY INTO t FROM 'u' CREDENTIALS = (\"AWS_SECRET_KEY\" /* = */ = 'it''s\\' hunter2')",
                "BEGIN SELECT 1; EXECUTE IMMEDIATE $$EXECUTE IMMEDIATE 'ALTER STAGE s SET CREDENTIALS=(AWS_TOKEN=''hunter2'')'$$; END",
                "$$BEGIN ALTER WAREHOUSE w SET PASSWORD = 'hunter2'; END$$",
                "BEGIN SET k = 'hunter2'; COPY INTO t FROM 'u' CREDENTIALS = (AWS_SECRET_KEY = $k); END",
                "$$BEGIN SET k = 'hunter2'; EXECUTE IMMEDIATE 'ALTER STAGE s SET CREDENTIALS = (AWS_TOKEN = $k)'; END$$",
                "EXECUTE IMMEDIATE 'ALTER STAGE s SET CREDENTIALS = (AWS_TOKEN = ''' || 'hunter2' || ''')'",
                "EXECUTE IMMEDIATE REPLACE('ALTER STAGE s SET CREDENTIALS = (AWS_TOKEN = ''%'')', '%', 'hunter2')",
                "EXECUTE IMMEDIATE 'ALTER STAGE s SET CREDENTIALS = (AWS_TOKEN = ?)' USING ('hunter2')",
                "CREATE CATALOG INTEGRATION c PROPERTIES = ('a' = 'b', 'token' = 'hunter2')",
                "ALTER CATALOG INTEGRATION c SET REST_AUTHENTICATION = (BEARER_TOKEN = 'hunter2')",
                "EXECUTE TASK other USING CONFIG = '{\"password\": \"hunter2\"}'",
                "SELECT 1 -- AWS_SECRET_KEY = 'hunter2'\n + 2")) {
            String masked = SecretMask.sql(text);

            assertThat(masked).as(text).doesNotContain("hunter2");
            assertThat(SecretMask.sql(masked)).isEqualTo(masked);
        }
    }

    @Test
    void textWithoutASecretStaysAsItIs() {
        for (String text : List.of(
                "UPDATE users SET password = 'x', access_token = s.access_token FROM s WHERE secret = 'y'",
                "COPY INTO t FROM 'u' CREDENTIALS = (AWS_KEY_ID = 'env:A' AWS_SECRET_KEY = 'env:B')",
                "EXECUTE IMMEDIATE 'COPY INTO t FROM ''u'' CREDENTIALS = (AWS_KEY_ID = ''env:A'')'",
                "ALTER TABLE warehouse_stock SET TABLE_PROPERTIES = ('a' = 'b')",
                "INSERT INTO warehouse SELECT * FROM warehouse.users WHERE password = other",
                "SELECT 'AWS_SECRET_KEY'")) {
            assertThat(SecretMask.sql(text)).isEqualTo(text);
        }
        assertThat(SecretMask.json("{ \"partition_key\": \"day\", \"n\": [1.50] }"))
                .isEqualTo("{ \"partition_key\": \"day\", \"n\": [1.50] }");
    }
}
