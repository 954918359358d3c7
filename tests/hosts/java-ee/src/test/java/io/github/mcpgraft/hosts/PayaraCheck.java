package io.github.mcpgraft.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class PayaraCheck extends ExpensesSuite {
  @Override
  AppServer start(Path folder, boolean hasAgent) throws IOException {
    return new Payara(folder, hasAgent);
  }

  @Test
  void registrationSaysWhatToChooseInPlaceOfAKey() throws IOException {
    deployUnchanged(Archive.example(), "unchanged.war", KEYS, "");

    assertThat(as("alice").call("my_claims", "{}").status()).isEqualTo(503);
    server.process.awaitOutput("Here choose applicationLogin");
  }
}
