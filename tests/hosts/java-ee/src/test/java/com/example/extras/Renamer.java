package com.example.extras;

import javax.annotation.security.PermitAll;
import javax.ejb.Stateless;
import javax.persistence.EntityManager;
import javax.persistence.PersistenceContext;

/** Changes every claim, and succeeds. */
@Stateless
@PermitAll
public class Renamer {
  @PersistenceContext private EntityManager entities;

  public int rename() {
    return entities.createQuery("update Claim c set c.purpose = 'Renamed'").executeUpdate();
  }

  public String purpose() {
    String query = "select c.purpose from Claim c where c.id = 1";
    return entities.createQuery(query, String.class).getSingleResult();
  }
}
