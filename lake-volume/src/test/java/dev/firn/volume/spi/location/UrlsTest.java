package dev.firn.volume.spi.location;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UrlsTest {
    @ParameterizedTest
    @CsvSource({
        "s3gov://b/p, s3://b/p/",
        "s3china://b, s3://b/",
        "s3a://b/p, s3://b/p/",
        "gcs://b/p, gs://b/p/",
        "azure://acct.blob.core.windows.net/box/$1, abfss://box@acct.dfs.core.windows.net/$1/",
        "azure://acct.dfs.core.windows.net/box, abfss://box@acct.dfs.core.windows.net/",
        "abfss://box@acct.dfs.core.windows.net/p, abfss://box@acct.dfs.core.windows.net/p/",
        "hdfs://nn:8020/p, hdfs://nn:8020/p/"
    })
    void metadataNamesAFolderAsOtherEnginesDo(String url, String inMetadata) {
        assertThat(Urls.inMetadata(StorageLocation.of(url))).isEqualTo(inMetadata);
    }
}
