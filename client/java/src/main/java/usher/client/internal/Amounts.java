package usher.client.internal;

import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;

/** Decimal amounts and the minor units of the wire. Neither way rounds. */
public final class Amounts {

  private static final long MAX_MINOR = 1_000_000_000_000L;
  // The table of base/money.cpp. That of java.util.Currency differs between releases of the JDK.
  private static final Map<String, Integer> DIGITS = new HashMap<>();

  static {
    list(0, "BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX UYI VND VUV XAF XOF XPF");
    list(3, "BHD IQD JOD KWD LYD OMR TND");
    list(4, "CLF UYW");
  }

  private Amounts() {}

  private static void list(int digits, String currencies) {
    for (String currency : currencies.split(" ")) {
      DIGITS.put(currency, digits);
    }
  }

  public static int digits(String currency) {
    return DIGITS.getOrDefault(currency, 2);
  }

  public static long toMinor(BigDecimal amount, int digits) {
    BigDecimal limit = BigDecimal.valueOf(MAX_MINOR, digits);
    if (amount.abs().compareTo(limit) > 0) {
      throw new IllegalArgumentException("the amount " + amount + " is over the limit of " + limit);
    }
    if (isTooFine(amount, digits)) {
      throw new IllegalArgumentException(
        amount + " has more than the " + digits + " decimals of its currency"
      );
    }
    return amount.movePointRight(digits).longValueExact();
  }

  public static boolean isTooFine(BigDecimal amount, int digits) {
    return amount.scale() > digits && amount.stripTrailingZeros().scale() > digits;
  }
}
