package dev.firn.sql.spi.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class XmlTest {
    @Test
    void anElementBecomesItsTagAttributesAndContent() {
        assertThat(json("<a n='1'> x <b>true</b><!-- c --><c/></a>"))
                .isEqualTo("{'$':['x',{'$':true,'@':'b'},{'$':'','@':'c'}],'@':'a','@n':1}");
    }

    @Test
    void prefixesAndLeadingZerosSurvive() {
        assertThat(json("<p:a xmlns:p='u' p:id='007'>1<![CDATA[<]]>&amp;</p:a>"))
                .isEqualTo("{'$':'1<&','@':'p:a','@p:id':'007','@xmlns:p':'u'}");
    }

    @Test
    void aSecondRootIsRefused() {
        assertThatThrownBy(() -> json("<a/><b/>")).hasMessageStartingWith("Error parsing XML");
    }

    @Test
    void anExternalEntityIsNeverRead(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("private.txt"), "private words");
        assertThatThrownBy(() -> json("<!DOCTYPE a [<!ENTITY e SYSTEM '" + file.toUri() + "'>]><a>&e;</a>"))
                .hasMessageStartingWith("Error parsing XML")
                .hasMessageNotContaining("private words");
    }

    private static String json(String document) {
        return Json.text(Xml.parse(document, true).orElseThrow()).replace('"', '\'');
    }
}
