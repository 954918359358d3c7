package io.github.mcpgraft.platforms;

import java.security.Provider;
import java.security.SecureRandomSpi;
import java.security.Security;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Runs a main class with a stand-in for SecureRandom. The JDK seeds its own from the network
 * interfaces, with a function that Wine 8 lacks.
 */
public final class UnderWine extends SecureRandomSpi {
  private static final long serialVersionUID = 1L;

  @SuppressWarnings("deprecation")
  public static void main(String[] arguments) throws ReflectiveOperationException {
    Provider provider = new Provider("Wine", 1, "For tests only") {};
    provider.put("SecureRandom.Wine", UnderWine.class.getName());
    Security.insertProviderAt(provider, 1);
    Object rest = Arrays.copyOfRange(arguments, 1, arguments.length);
    Class.forName(arguments[0]).getMethod("main", String[].class).invoke(null, rest);
  }

  @Override
  protected void engineSetSeed(byte[] seed) {}

  @Override
  protected void engineNextBytes(byte[] bytes) {
    ThreadLocalRandom.current().nextBytes(bytes);
  }

  @Override
  protected byte[] engineGenerateSeed(int length) {
    byte[] seed = new byte[length];
    engineNextBytes(seed);
    return seed;
  }
}
