//! Downloads a model from Hugging Face. It is all of the program that uses the network, and it
//! sends only the model's name.

use std::io::Read;
use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use sha2::{Digest, Sha256};
use ureq::Agent;
use ureq::tls::{RootCerts, TlsConfig};

use super::failure;
use crate::model::{Error, Result};

/// Far more than a model that is quick enough.
const MAX_BYTES: u64 = 2 << 30;

/// A file of a model, as the hub lists it.
#[derive(Deserialize)]
struct Listed {
    path: String,
    #[serde(default)]
    size: u64,
    lfs: Option<Large>,
}

#[derive(Deserialize)]
struct Large {
    /// Its SHA-256.
    oid: String,
}

pub struct Repository {
    agent: Agent,
    address: String,
    files: Vec<Listed>,
}

pub fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes)
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}

impl Repository {
    /// `HF_ENDPOINT` names a mirror, as it does for the hub's own clients.
    pub fn open(name: &str) -> Result<Repository> {
        let hub = std::env::var("HF_ENDPOINT").unwrap_or_else(|_| "https://huggingface.co".into());
        let hub = hub.trim_end_matches('/');
        // The provider that rustls prefers takes minutes to compile, and what passes here is public.
        #[expect(deprecated)]
        let provider = rustls::crypto::ring::default_provider();
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(Arc::new(provider));
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .timeout_connect(Some(Duration::from_secs(30)))
            .timeout_recv_response(Some(Duration::from_secs(300)));
        let mut repository = Repository {
            agent: config.build().into(),
            address: format!("{hub}/{name}/resolve/main"),
            files: Vec::new(),
        };
        let listing = repository.get(
            &format!("{hub}/api/models/{name}/tree/main?recursive=true"),
            &|_| {},
        )?;
        repository.files = serde_json::from_slice(&listing).map_err(|cause| {
            failure(format!(
                "{hub} gave no list of the files of {name}: {cause}"
            ))
        })?;
        Ok(repository)
    }

    /// Nothing if the model has no such file. `progress` hears the bytes so far, and of how many.
    pub fn file(&self, path: &str, progress: &dyn Fn(u64, u64)) -> Result<Option<Vec<u8>>> {
        let Some(listed) = self.files.iter().find(|file| file.path == path) else {
            return Ok(None);
        };
        let bytes = self.get(&format!("{}/{path}", self.address), &|done| {
            progress(done, listed.size)
        })?;
        let has_checksum = listed
            .lfs
            .as_ref()
            .is_none_or(|large| large.oid == sha256(&bytes));
        if bytes.len() as u64 != listed.size || !has_checksum {
            let error = failure(format!(
                "{path} arrived damaged: its size or checksum is not the listed one"
            ));
            return Err(error.with_action("Try again."));
        }
        Ok(Some(bytes))
    }

    fn get(&self, address: &str, progress: &dyn Fn(u64)) -> Result<Vec<u8>> {
        let refusal = |cause: &dyn std::fmt::Display| -> Error {
            failure(format!("cannot download {address}: {cause}")).with_action(
                "Check the name and the network, or give a folder that holds the model.",
            )
        };
        let response = self
            .agent
            .get(address)
            .call()
            .map_err(|cause| refusal(&cause))?;
        let mut body = response
            .into_body()
            .into_with_config()
            .limit(MAX_BYTES)
            .reader();
        let mut bytes = Vec::new();
        loop {
            match body.by_ref().take(1 << 20).read_to_end(&mut bytes) {
                Ok(0) => return Ok(bytes),
                Ok(_) => progress(bytes.len() as u64),
                Err(cause) => return Err(refusal(&cause)),
            }
        }
    }
}
