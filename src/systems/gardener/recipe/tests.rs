use serde_json::Value;

use super::*;
use crate::json::tree;

fn upstream(shoot: &Value, pool: &Value) -> UpstreamValues {
    let (text, pool) = (shoot.to_string(), pool.as_str().unwrap());
    let mut values = upstream_values(&Object::new(&tree(&text), ""), &[pool].into());
    values.remove(pool).unwrap()
}

#[test]
fn values_that_gardeners_own_functions_gave() {
    let confirmed: Vec<Value> =
        serde_json::from_str(include_str!("../../../../tests/gardener-confirmed.json")).unwrap();
    assert!(confirmed.len() >= 10);
    for case in confirmed {
        let computed = upstream(&case["shoot"], &case["pool"]);
        for name in ["nodeAgentKey", "inPlaceHash"] {
            assert_eq!(
                computed.get(name).map(String::as_str),
                case[name].as_str(),
                "{}",
                case["name"]
            );
        }
    }
}

#[test]
#[ignore = "needs POOLWARDEN_UPSTREAM"]
fn upstream_vectors() {
    let text =
        std::fs::read_to_string(poolwarden_testkit::upstream().join("vectors/gardener.json"))
            .unwrap();
    let file: Value = serde_json::from_str(&text).unwrap();
    let mut matched = 0;
    for vector in file["vectors"].as_array().unwrap() {
        let input = &vector["input"];
        let computed: Value = match vector["recipe"].as_str().unwrap() {
            "key" => upstream(&input["shoot"], &input["pool"])["nodeAgentKey"]
                .clone()
                .into(),
            "in-place-status-from-shoot" => {
                upstream(&input["shoot"], &input["pool"])["inPlaceHash"]
                    .clone()
                    .into()
            }
            "kubelet-items" => kubelet_items(&tree(&input["kubelet"].to_string())).into(),
            "quantity" => quantity::printed(&tree(&input["written"].to_string()))
                .text()
                .into(),
            _ => continue,
        };
        assert_eq!(computed, vector["expected"], "{}", vector["id"]);
        matched += 1;
    }
    assert!(
        matched >= 35,
        "only {matched} vectors are of current recipes"
    );
}
