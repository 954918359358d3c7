package com.example.expenses;

import java.util.List;
import javax.ejb.Local;

/** The caller's own claims. */
@Local
public interface Claims {
  List<Claim> mine();

  Claim find(long id);

  long submit(String purpose, List<Receipt> receipts);

  long total();
}
